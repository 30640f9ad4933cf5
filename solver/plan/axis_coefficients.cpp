#include "solver/plan/axis_coefficients.hpp"

#include <algorithm>
#include <cmath>

#include "solver/physics/constants.hpp"

namespace curlwave {
namespace {

/// The conductivity, times eta dx, at a depth from 0 to 1. A thicker layer affords a gentler start
/// and a steeper end; the constants were fitted to the echoes of 10 to 60 cells a wavelength.
double pml_profile(double depth, int layer_cells) {
  const double order = std::min(2.25 + layer_cells / 8.0, 4.0);
  return 0.96 * (order - 1) * std::pow(depth, order);
}

/// From 0 at the region of interest to 1 at the wall.
double depth_in_pml(const GridAxis& axis, double plane) {
  const double low = axis.layer[0] - plane;
  const double high = plane - (axis.cells - axis.layer[1]);
  if (low > 0) return low / axis.layer[0];
  return high > 0 ? high / axis.layer[1] : 0;
}

}  // namespace

std::vector<AxisEntries> axis_coefficients(const Scene& scene, const Grid& grid, int axis) {
  const GridAxis& line = grid.axes[axis];
  const double travel = kLightSpeed * grid.dt;
  const double cells_a_step = travel / (line.spacing * lowest_index(scene));
  std::vector<AxisEntries> entries(line.nodes());
  for (int node = 0; node < line.nodes() && !line.collapsed(); ++node) {
    for (const Field field : kFields) {
      // The components that a difference along the axis drives lie across it.
      const bool staggered = field == kH;
      if (!line.is_live(node, staggered)) continue;
      const double depth = depth_in_pml(line, node + (staggered ? 0.5 : 0));
      const double decay =
          std::exp(-cells_a_step * pml_profile(depth, scene.boundaries.layer_cells));
      entries[node][field] = {(field == kE ? travel : -travel) / line.measure(node, staggered),
                              depth > 0 ? decay : 0, decay - 1};
    }
  }
  return entries;
}

}  // namespace curlwave
