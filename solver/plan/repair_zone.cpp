#include "solver/plan/repair_zone.hpp"

#include <bit>

#include "solver/plan/tiles.hpp"

namespace curlwave {
namespace {

/// A bit for each stored cell.
class CellMask {
 public:
  explicit CellMask(const Plan& plan)
      : extent_(plan.layout.extent),
        sector_cells_(Sector::kPacks * plan.blocking.lanes),
        row_words_(divide_up(extent_[0], kBits)),
        words_(row_words_ * extent_[1] * extent_[2]) {}

  void set(std::int64_t row, int x) {
    words_[row * row_words_ + x / kBits] |= Word{1} << x % kBits;
  }

  void add(const CellMask& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
  }

  /// Adds each cell's neighbours at `shift`, which is 1 or -1, along each axis.
  void spread(int shift) {
    const std::int64_t rows = std::int64_t{extent_[1]} * extent_[2];
    // Each word is visited before those that it reads.
    for (std::int64_t r = 0; r < rows; ++r) {
      const std::int64_t row = shift > 0 ? rows - 1 - r : r;
      const bool has_row =
          Range{0, extent_[1]}.contains(static_cast<int>(row % extent_[1]) - shift);
      const bool has_plane = r + extent_[1] < rows;
      for (std::int64_t w = 0; w < row_words_; ++w) {
        Word* const word = &words_[row * row_words_ + (shift > 0 ? row_words_ - 1 - w : w)];
        const Word beside = w + 1 < row_words_ ? word[-shift] : 0;
        *word |=
            shift > 0 ? *word << 1 | beside >> (kBits - 1) : *word >> 1 | beside << (kBits - 1);
        if (has_row) *word |= word[-shift * row_words_];
        if (has_plane) *word |= word[-shift * row_words_ * extent_[1]];
      }
    }
  }

  bool has(std::int64_t row, int x) const {
    return (words_[row * row_words_ + x / kBits] >> x % kBits & 1) != 0;
  }

  std::vector<Sector> sectors(const CellMask& carried) const {
    std::vector<Sector> all;
    for (std::int64_t i = 0; i < std::ssize(words_); ++i) {
      for (Word rest = words_[i]; rest != 0;) {
        const int bit = first_sector(rest);
        rest &= ~sector_at(bit);
        const std::int64_t x = i % row_words_ * kBits + bit;
        if (x >= extent_[0]) break;
        Sector& sector = all.emplace_back();
        sector.x = x;
        sector.carried = (carried.words_[i] & sector_at(bit)) >> bit;
        sector.row = i / row_words_;
      }
    }
    return all;
  }

 private:
  using Word = std::uint64_t;
  static constexpr int kBits = 64;

  int first_sector(Word word) const {
    return std::countr_zero(word) / sector_cells_ * sector_cells_;
  }
  Word sector_at(int bit) const { return ((Word{1} << sector_cells_) - 1) << bit; }

  Index3 extent_;
  int sector_cells_;
  std::int64_t row_words_;
  std::vector<Word> words_;
};

void mark_poles(const Media& media, Range fills, std::int64_t row, int x, CellMask& mask) {
  for (int f = fills.begin; f < fills.end; ++f) {
    for (int entry = 0; entry < kGainsPerBlock; ++entry) {
      if (media.root_shares[media.fills[f].root_shares + entry] == 0) continue;
      mask.set(row, x + cell_in_run(entry));
    }
  }
}

void mark_absorber(const Media& media, RunWord medium, std::int64_t row, int x,
                   std::array<CellMask, 2>& masks) {
  const MediaView<double>& view = media.tables[kH].view;
  for (int entry = 0; view.lossy && medium >= kMixedRun && entry < kGainsPerBlock; ++entry) {
    if (view.response(medium, entry / kRunLength, entry).keep == 1) continue;
    for (CellMask& mask : masks) mask.set(row, x + cell_in_run(entry));
  }
}

void mark_interfaces(const ByRow<InterfaceNode>& nodes, const Layout& layout, CellMask& mask) {
  for (std::int64_t row = 0; row + 1 < std::ssize(nodes.row_starts); ++row) {
    const auto y = static_cast<int>(row % layout.extent[1]);
    const auto z = static_cast<int>(row / layout.extent[1]);
    for (int i = nodes.row_starts[row]; i < nodes.row_starts[row + 1]; ++i) {
      mask.set(row, cell_of(layout, nodes.items[i], y, z));
    }
  }
}

/// A tile reads a ghost from its real cell, whose run may have faults where the ghost's has none.
void mark_ghosts(const Layout& layout, CellMask& mask) {
  const auto row_of = [&](int y, int z) { return std::int64_t{z} * layout.extent[1] + y; };
  for (int face = 0; face < 6; ++face) {
    Region ghosts = region_of(layout.extent);
    ghosts[face / 2] = layout.ghost_cells(face / 2, face % 2);
    for_each_node(ghosts, [&](const Index3& cell) {
      const auto source = [&](int axis) { return layout.source_of(axis, cell[axis]); };
      if (mask.has(row_of(source(1), source(2)), source(0)))
        mask.set(row_of(cell[1], cell[2]), cell[0]);
    });
  }
}

/// Finds the sectors that each half step needs, from the cells where each field goes wrong.
RepairZone::Passes passes_around(const Plan& plan, const std::array<CellMask, 2>& faults,
                                 int depth) {
  const int count = 2 * depth;
  const auto field_of = [](int pass) { return pass % 2 == 0 ? kH : kE; };
  const auto shift_of = [&](int pass) {
    return field_of(pass) == kH ? 1 : -1;
  };  // of what it reads
  CellMask wrong(plan);
  for (int pass = 0; pass < count; ++pass) {
    wrong.spread(-shift_of(pass));
    wrong.add(faults[field_of(pass)]);
  }
  CellMask needed = wrong;
  RepairZone::Passes passes(count);
  for (int pass = count - 1; pass >= 0; --pass) {
    passes[pass] = needed.sectors(wrong);
    needed.spread(shift_of(pass));
  }
  if (passes.back().empty()) passes.clear();
  return passes;
}

/// A bulk medium that is right for all of a mixed run but its faults, or else the run's own word.
RunWord plainest(const Plan& plan, RunWord medium, std::int64_t row, int x,
                 const std::array<CellMask, 2>& faults) {
  const auto suits = [&](RunWord bulk) {
    for (const Field field : kFields) {
      const MediaView<double>& view = plan.media.tables[field].view;
      for (int entry = 0; entry < kGainsPerBlock; ++entry) {
        const int cell = x + cell_in_run(entry);
        if (cell >= plan.layout.extent[0] || faults[field].has(row, cell)) continue;
        const Response<double> own = view.response(medium, entry / kRunLength, cell);
        if (own.gain != view.bulk[bulk].gain || own.keep != view.bulk[bulk].keep) return false;
      }
    }
    return true;
  };
  for (RunWord bulk = 0; bulk < std::min<std::size_t>(kBulkMedia, plan.materials.size()); ++bulk) {
    if (suits(bulk)) return bulk;
  }
  return medium;
}

}  // namespace

double RepairZone::share(const Plan& plan) const {
  double sectors = 0;
  for (const std::vector<Sector>& pass : passes) {
    sectors += static_cast<double>(pass.size()) / static_cast<double>(passes.size());
  }
  return sectors * Sector::kPacks * plan.blocking.lanes /
         static_cast<double>(cell_count(plan.layout.fields.cells));
}

RepairZone plan_repairs(const Plan& plan, std::vector<PoleRun> tiled_poles) {
  constexpr std::size_t kMostInjectionsInKernel = 2000;
  const Media& media = plan.media;
  const bool repairs_sources = plan.injections.size() > kMostInjectionsInKernel;
  const bool repairs_media = media.side_values > 0 || media.tables[kH].view.lossy;
  if (!repairs_media && !repairs_sources) return {};

  RepairZone zone{.runs = media.runs, .tiled_poles = std::move(tiled_poles)};
  const std::vector<PoleRun>& tiled = zone.tiled_poles;
  const std::array<CellMask, 2> none{CellMask(plan), CellMask(plan)};  // by field
  std::array of_media = none;
  std::array of_sources = none;
  mark_interfaces(media.interfaces.nodes, plan.layout, of_media[kE]);
  for (std::int64_t run = 0; run < std::ssize(zone.runs); ++run) {
    RunWord& word = zone.runs[run];
    const std::int64_t row = run / plan.layout.runs_per_row;
    const int x = static_cast<int>(run % plan.layout.runs_per_row) * kRunLength;
    mark_absorber(media, medium_of(word, media.sites.data()), row, x, of_media);
    if ((word & kSiteRun) != 0) {
      const RunSites& sites = media.sites[word & kRunNumber];
      if (tiled.empty() || tiled[run].poles == 0)
        mark_poles(media, sites.fills, row, x, of_media[kE]);
      bool is_needed = sites.tapped_cells != 0;
      for (const Field field : kFields) {
        const Range injections = sites.injections[field];
        is_needed = is_needed || (!repairs_sources && injections.size() > 0);
        for (int i = injections.begin; repairs_sources && i < injections.end; ++i) {
          of_sources[field].set(row, x + plan.injections[i].cell);
        }
      }
      if (!is_needed) word = sites.medium;
    }
    if (word >= kMixedRun && word < kSiteRun) word = plainest(plan, word, row, x, of_media);
  }
  if (!tiled.empty()) mark_ghosts(plan.layout, of_media[kE]);
  const int depth = tiled.empty() ? plan.blocking.depth : kPoleTileDepth;
  if (repairs_sources) {
    zone.quiet_passes = repairs_media ? passes_around(plan, of_media, depth) : RepairZone::Passes{};
  }
  for (const Field field : kFields) of_sources[field].add(of_media[field]);
  zone.passes = passes_around(plan, of_sources, depth);
  return zone;
}

}  // namespace curlwave
