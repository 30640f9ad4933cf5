#pragma once

#include <vector>

#include "solver/plan/grid.hpp"
#include "solver/plan/tables.hpp"

namespace curlwave {

/// Both fields' entries at one position.
using AxisEntries = std::array<AxisEntry<double>, 2>;

/// Spacing, walls and CPML along one axis, by node.
std::vector<AxisEntries> axis_coefficients(const Scene& scene, const Grid& grid, int axis);

}  // namespace curlwave
