#pragma once

// Descriptions of the field array for the copy engine of Hopper and later GPUs: one for each shape
// of box that tiles load or store.

#include <vector>

#include "solver/cuda/kernels.hpp"

namespace curlwave::cuda {

/// Cells along x, rows and components.
using BoxShape = Index3;

/// Lists the distinct shapes, and gives each tile the numbers of its two.
std::vector<BoxShape> number_shapes(std::vector<Tile>& tiles);

std::vector<TensorMap> tensor_maps(const Layout& layout, void* state, int real_bytes,
                                   const std::vector<BoxShape>& shapes);

}  // namespace curlwave::cuda
