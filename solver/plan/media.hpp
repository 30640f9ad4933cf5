#pragma once

#include <vector>

#include "solver/plan/grid.hpp"
#include "solver/plan/tables.hpp"

namespace curlwave {

/// How one field responds, with the storage behind the view.
struct MediaTables {
  MediaView<double> view;
  std::vector<double> mixed;

  MediaTables() = default;
  MediaTables(MediaTables&&) = default;  // a copy's view would point into the original
  MediaTables& operator=(MediaTables&&) = default;

  bool varies() const { return view.plain_words == kMixedRun; }
  int block_size() const { return varies() ? (view.lossy ? 2 : 1) * kGainsPerBlock : 0; }
};

struct Media {
  std::array<MediaTables, 2> tables;  // by field
  std::vector<RunWord> runs;
};

/// Empty tables with the flags that the scene's materials call for.
std::array<MediaTables, 2> media_flags(const Scene& scene);

/// Gives every stored node its medium, ghosts included.
Media mesh_media(const Scene& scene, const Grid& grid, const Layout& layout, int threads);

}  // namespace curlwave
