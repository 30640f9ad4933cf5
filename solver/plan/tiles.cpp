#include "solver/plan/tiles.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "solver/plan/tile_tasks.hpp"

namespace curlwave {
namespace {

// Costs are in units of one thread's work on one plane, and were fitted to tiles timed on an H100.
constexpr double kPlaneOverhead = 300;
constexpr double kRowOverhead = 1.5;
constexpr double kPmlCost = 190;    // for each axis: the other warps wait for those in it
constexpr double kCostDoubt = 0.4;  // for the materials, which the costs know nothing of
constexpr int kLongestMarch = 128;

using Tiles = std::vector<Tile>;

/// Part `index` of `count` nearly equal parts of a range, cut at multiples of `unit`.
Range part_of(Range range, int index, int count, int unit = 1) {
  const auto cut = [&](std::int64_t i) {
    const int units = static_cast<int>(divide_up(range.size(), unit) * i / count);
    return std::min(range.begin + units * unit, range.end);
  };
  return {cut(index), cut(index + 1)};
}

class Tiler {
 public:
  Tiler(const Layout& layout, const TileLimits& limits)
      : layout_(layout), limits_(limits), lanes_(kPackBytes / limits.real_bytes) {}

  Tiles plan() const {
    if (layout_.fields.plane_stride > std::numeric_limits<int>::max()) return {};
    // Planes near the PML along z need much more shared memory, and those near a cut must wait for
    // its ghosts, so both get tiles of their own.
    const Range all = layout_.real_cells(2);
    const auto cap = [&](int side) {
      const Range layer = layout_.slabs[2][side].cells[2];
      const int inside = side == 0 ? layer.end - all.begin : all.end - layer.begin;
      return std::max(layer.size() > 0 ? inside + limits_.depth : 0,
                      layout_.is_cut[side] ? limits_.depth + 1 : 0);
    };
    Range middle{all.begin + cap(0), all.end - cap(1)};
    std::vector<Range> caps{{all.begin, middle.begin}, {middle.end, all.end}};
    if (middle.size() <= 0) {
      middle = all;
      caps.clear();
    }
    Tiles cap_tiles;
    for (const Range planes : caps) {
      if (planes.size() == 0) continue;
      const Tiles layer = cheapest_layer(planes);
      if (layer.empty()) return {};
      cap_tiles.insert(cap_tiles.end(), layer.begin(), layer.end());
    }
    const Tiles columns =
        cheapest_layer({middle.begin, std::min(middle.end, middle.begin + kLongestMarch)});
    return columns.empty() ? Tiles{} : best_balanced(columns, middle, cap_tiles);
  }

 private:
  Tile tile_owning(const Region& owned) const {
    Tile tile{owned, owned, limits_.depth, limits_.pole_blocks};
    for (int a = 0; a < 3; ++a) {
      const int halo = round_up(limits_.depth, a == 0 ? lanes_ : 1);
      tile.loaded[a] = {std::max(owned[a].begin - halo, 0),
                        std::min(owned[a].end + halo, layout_.fields.cells[a].end)};
    }
    return tile;
  }

  bool fits(const Tile& tile) const {
    return tile.threads(lanes_) <= kTileThreads &&
           shared_bytes_of(tile, layout_, limits_.real_bytes) <= limits_.shared_bytes;
  }

  double cost(const Tile& tile) const {
    double plane = kPlaneOverhead + kRowOverhead * tile.loaded[1].size() + tile.threads(lanes_);
    for (int a = 0; a < 3; ++a)
      plane += tile.absorbing_threads(layout_, a, lanes_) > 0 ? kPmlCost : 0;
    return plane * (tile.owned[2].size() + 2 * limits_.depth);
  }

  double total_cost(const Tiles& tiles) const {
    double total = 0;
    for (const Tile& tile : tiles) total += cost(tile);
    return total;
  }

  /// Cuts a strip along y into tiles of at most `most_rows`, each as tall as fits.
  Tiles cut_strip(Range x, Range z, int most_rows) const {
    const Range all = layout_.real_cells(1);
    Tiles tiles;
    for (int y = all.begin; y < all.end; y = tiles.back().owned[1].end) {
      int rows = std::min(most_rows, all.end - y);
      while (rows > 0 && !fits(tile_owning({x, {y, y + rows}, z}))) --rows;
      if (rows == 0) return {};
      tiles.push_back(tile_owning({x, {y, y + rows}, z}));
    }
    return tiles;
  }

  /// The fewest tiles, as even in height as that number allows.
  Tiles even_strip(Range x, Range z) const {
    const Tiles fewest = cut_strip(x, z, kTileThreads * lanes_ / x.size());
    if (fewest.empty()) return {};
    for (int rows = divide_up<int>(layout_.nodes[1], static_cast<int>(fewest.size()));; ++rows) {
      Tiles even = cut_strip(x, z, rows);
      if (!even.empty() && even.size() <= fewest.size()) return even;
    }
  }

  /// The real cells along x, widened to whole 32-byte sectors. Strips are cut between those, which
  /// spares the cache a read for each partial write.
  Range sectors_along_x() const {
    const Range real = layout_.real_cells(0);
    return {real.begin / (2 * lanes_) * (2 * lanes_), round_up(real.end, 2 * lanes_)};
  }

  Tiles layer_of(int strips, Range z) const {
    const Range real = layout_.real_cells(0);
    Tiles tiles;
    for (int s = 0; s < strips; ++s) {
      const Range x = part_of(sectors_along_x(), s, strips, 2 * lanes_);
      const Tiles strip = even_strip(x.within({real.begin, round_up(real.end, lanes_)}), z);
      if (strip.empty()) return {};
      tiles.insert(tiles.end(), strip.begin(), strip.end());
    }
    return tiles;
  }

  Tiles cheapest_layer(Range z) const {
    const int sectors = sectors_along_x().size() / (2 * lanes_);
    Tiles best;
    double least = std::numeric_limits<double>::infinity();
    int tried = 0;
    for (int width = 1; width <= kTileThreads / 2; ++width) {
      const int strips = divide_up(sectors, width);
      if (std::exchange(tried, strips) == strips) continue;
      const Tiles tiles = layer_of(strips, z);
      if (const double total = total_cost(tiles); !tiles.empty() && total < least) {
        least = total;
        best = tiles;
      }
    }
    return best;
  }

  /// The time for a trip, if each tile goes to the first multiprocessor that is free, and waits
  /// there for its neighbours' last trip.
  double trip_time(const Tiles& tiles) const {
    const int trips = overlaps() ? 12 : 1;
    const TileTasks all = overlaps() ? plan_tasks(tiles, layout_) : TileTasks{};
    std::priority_queue<double, std::vector<double>, std::greater<>> free_at;
    for (int m = 0; m < limits_.multiprocessors; ++m) free_at.push(0);
    std::vector<double> ends(tiles.size());  // at the worst
    for (int trip = 0; trip < trips; ++trip) {
      const std::vector<double> last_ends = ends;
      for (std::size_t i = 0; i < tiles.size(); ++i) {
        double start = free_at.top();
        const Range others = trip > 0 ? all.tasks[i].neighbours : Range{};
        for (int n = others.begin; n < others.end; ++n)
          start = std::max(start, last_ends[all.neighbours[n]]);
        free_at.pop();
        free_at.push(start + cost(tiles[i]));
        ends[i] = start + (1 + kCostDoubt) * cost(tiles[i]);
      }
    }
    return std::ranges::max(ends) / trips;
  }

  bool overlaps() const { return limits_.trips_overlap && tiles_need_no_ghosts(layout_); }

  /// Row by row, so that neighbours find each other's halos in the cache. Overlapping trips go
  /// plane by plane, so that the next can start where this one began; a lone trip ends with the
  /// thin caps.
  Tiles in_order(Tiles tiles, Range middle) const {
    std::ranges::stable_sort(tiles, {}, [&](const Tile& tile) {
      const auto& [xs, ys, zs] = tile.owned;
      // Around a periodic axis they go both ways, or the last layer would border on the first.
      const int height = layout_.periods[2] > 0
                             ? std::min(zs.begin - middle.begin, middle.end - zs.begin)
                             : zs.begin;
      return std::tuple(!overlaps() && !middle.covers(zs), height, zs.begin, ys.begin);
    });
    return tiles;
  }

  Tiles cut_columns(const Tiles& columns, Range planes, int pieces, const Tiles& caps) const {
    Tiles tiles = caps;
    for (int piece = 0; piece < pieces; ++piece) {
      for (const Tile& column : columns) {
        tiles.push_back(
            tile_owning({column.owned[0], column.owned[1], part_of(planes, piece, pieces)}));
      }
    }
    return in_order(std::move(tiles), planes);
  }

  /// Cuts the columns along z into the number of pieces that ends soonest.
  Tiles best_balanced(const Tiles& columns, Range planes, const Tiles& caps) const {
    constexpr int kMostWaves = 8;  // more would add halos, and balance nothing
    const int fewest = divide_up(planes.size(), kLongestMarch);
    const int most = std::min(planes.size() / limits_.depth, kMostWaves * limits_.multiprocessors /
                                                                 static_cast<int>(columns.size()));
    if (most <= fewest) return cut_columns(columns, planes, fewest, caps);
    Tiles best;
    double soonest = std::numeric_limits<double>::infinity();
    for (int pieces = fewest; pieces <= most; ++pieces) {
      Tiles tiles = cut_columns(columns, planes, pieces, caps);
      if (total_cost(tiles) > soonest * limits_.multiprocessors) break;  // and it only grows
      if (const double time = trip_time(tiles); time < soonest) {
        soonest = time;
        best = std::move(tiles);
      }
    }
    return best;
  }

  const Layout& layout_;
  TileLimits limits_;
  int lanes_;
};

}  // namespace

int shared_bytes_of(const Tile& tile, const Layout& layout, int real_bytes) {
  return tile.tables_start(layout, tile.depth, real_bytes) +
         tile.loaded[0].size() * real_bytes / kPackBytes * kColumnEntryBytes +
         (tile.loaded[1].size() + tile.tabled_planes().size()) * row_entry_bytes(real_bytes);
}

std::vector<Tile> plan_tiles(const Layout& layout, const TileLimits& limits) {
  return Tiler(layout, limits).plan();
}

}  // namespace curlwave
