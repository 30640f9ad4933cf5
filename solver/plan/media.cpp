#include "solver/plan/media.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "solver/plan/geometry.hpp"

namespace curlwave {
namespace {

using Interval = std::array<double, 2>;

void keep_reaching(Bodies from, int axis, Interval hull, std::vector<const Body*>& to) {
  to.clear();
  for (const Body* body : from) {
    if (body->bounds.high[axis] > hull[0] && body->bounds.low[axis] < hull[1]) to.push_back(body);
  }
}

class Mesher {
 public:
  Mesher(const Scene& scene, const Grid& grid, const Layout& layout)
      : geometry_(scene, grid),
        materials_(scene.materials),
        layout_(layout),
        media_{media_flags(scene), {}} {
    media_.runs.resize(layout.run_count());
    for (const Field field : kFields) {
      MediaTables& tables = media_.tables[field];
      const int count = std::min<int>(kBulkMedia, static_cast<int>(scene.materials.size()));
      for (int m = 0; tables.varies() && m < count; ++m) {
        tables.view.bulk[m] = geometry_.bulk_response(field, 0, m);
      }
      block_size_ += tables.block_size();
    }
    for (const Body& body : geometry_.bodies()) bodies_.push_back(&body);
    for (int run = 0; run < layout.runs_per_row; ++run) {
      Interval hull = hull_at(0, run * kRunLength);
      for (int cell = 1; cell < kRunLength; ++cell) {
        const Interval next = hull_at(0, run * kRunLength + cell);
        hull = {std::min(hull[0], next[0]), std::max(hull[1], next[1])};
      }
      run_hulls_.push_back(hull);
    }
  }

  Media mesh(int threads) && {
    if (block_size_ == 0) return std::move(media_);  // all vacuum, which is word 0
#pragma omp parallel for ordered schedule(dynamic) num_threads(threads)
    for (int z = 0; z < layout_.extent[2]; ++z) {
      const std::vector<double> blocks = mesh_plane(z);
#pragma omp ordered
      number_blocks(z, blocks);
    }
    return std::move(media_);
  }

 private:
  /// Padding repeats the last cell, so that it breaks no run.
  int node_at(int axis, int stored) const {
    return layout_.node_at(axis, std::min(stored, layout_.extent[axis] - 1));
  }

  Interval hull_at(int axis, int stored) const {
    return geometry_.cell_hull(axis, node_at(axis, stored));
  }

  /// Fills in the plane's words, and returns a block for each that is mixed, in order.
  std::vector<double> mesh_plane(int z) {
    std::vector<double> blocks;
    std::vector<const Body*> in_plane;
    std::vector<const Body*> in_row;
    std::vector<const Body*> in_run;
    const Interval along_z = hull_at(2, z);
    keep_reaching(bodies_, 2, along_z, in_plane);
    for (int y = 0; y < layout_.extent[1]; ++y) {
      const Interval along_y = hull_at(1, y);
      keep_reaching(in_plane, 1, along_y, in_row);
      for (int run = 0; run < layout_.runs_per_row; ++run) {
        const Box hull{{run_hulls_[run][0], along_y[0], along_z[0]},
                       {run_hulls_[run][1], along_y[1], along_z[1]}};
        const int fill = geometry_.fill_of(hull, in_row, in_run);
        const bool is_bulk = fill >= 0 && fill < static_cast<int>(kBulkMedia) &&
                             materials_[fill].permittivity.is_isotropic();
        media_.runs[layout_.run_index(run * kRunLength, y, z)] = is_bulk ? fill : kMixedRun;
        if (!is_bulk) append_block({run * kRunLength, y, z}, fill, in_run, blocks);
      }
    }
    return blocks;
  }

  void append_block(const Index3& first, int fill, Bodies bodies,
                    std::vector<double>& blocks) const {
    for (const Field field : kFields) {
      const MediaTables& tables = media_.tables[field];
      if (!tables.varies()) continue;
      const std::size_t start = blocks.size();
      blocks.resize(start + tables.block_size());
      for (int i = 0; i < kGainsPerBlock; ++i) {
        const Index3 node{node_at(0, first[0] + i % kRunLength), node_at(1, first[1]),
                          node_at(2, first[2])};
        const auto response = fill >= 0
                                  ? geometry_.bulk_response(field, i / kRunLength, fill)
                                  : geometry_.node_response(field, i / kRunLength, node, bodies);
        blocks[start + i] = response.gain;
        if (tables.view.lossy) blocks[start + kGainsPerBlock + i] = response.keep;
      }
    }
  }

  void number_blocks(int z, const std::vector<double>& blocks) {
    const double* block = blocks.data();
    for (auto i = layout_.run_index(0, 0, z); i < layout_.run_index(0, 0, z + 1); ++i) {
      if (media_.runs[i] != kMixedRun) continue;
      media_.runs[i] |= number_of(block);
      block += block_size_;
    }
  }

  /// Equal blocks, as along a flat face, are stored once and so stay in the cache.
  RunWord number_of(const double* block) {
    const std::size_t hash = std::hash<std::string_view>{}(
        {reinterpret_cast<const char*>(block), block_size_ * sizeof(double)});
    const auto known = numbers_.find(hash);
    if (known != numbers_.end() && is_stored_as(known->second, block)) return known->second;
    for (MediaTables& tables : media_.tables) {
      tables.mixed.insert(tables.mixed.end(), block, block + tables.block_size());
      tables.view.mixed = tables.mixed.data();
      block += tables.block_size();
    }
    numbers_.emplace(hash, block_count_);
    return block_count_++;
  }

  bool is_stored_as(RunWord number, const double* block) const {
    for (const MediaTables& tables : media_.tables) {
      const double* end = block + tables.block_size();
      if (tables.varies() && !std::equal(block, end, tables.view.block(number))) return false;
      block = end;
    }
    return true;
  }

  Geometry geometry_;
  const std::vector<Material>& materials_;
  const Layout& layout_;
  Media media_;
  std::vector<const Body*> bodies_;
  std::vector<Interval> run_hulls_;
  int block_size_ = 0;  // both fields' together
  RunWord block_count_ = 0;
  std::unordered_map<std::size_t, RunWord> numbers_;
};

}  // namespace

std::array<MediaTables, 2> media_flags(const Scene& scene) {
  std::array<MediaTables, 2> tables;
  const auto include = [&](int material) {
    const Material& medium = scene.materials[material];
    MediaView<double>& electric = tables[kE].view;
    electric.lossy |= medium.conductivity != 0 || medium.perfect_conductor;
    if (medium.permittivity.values != Point{1, 1, 1} || electric.lossy)
      electric.plain_words = kMixedRun;
    if (medium.permeability != 1) tables[kH].view.plain_words = kMixedRun;
  };
  include(scene.domain.background);
  for (const Object& object : scene.objects) include(object.material);
  return tables;
}

Media mesh_media(const Scene& scene, const Grid& grid, const Layout& layout, int threads) {
  return Mesher(scene, grid, layout).mesh(threads);
}

}  // namespace curlwave
