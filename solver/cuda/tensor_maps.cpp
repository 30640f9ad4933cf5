#include "solver/cuda/tensor_maps.hpp"

#include <cuda.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "solver/base/errors.hpp"
#include "solver/cuda/check.hpp"

namespace curlwave::cuda {

std::vector<BoxShape> number_shapes(std::vector<Tile>& tiles) {
  std::vector<BoxShape> shapes;
  const auto number_of = [&](const Region& cells, int components) {
    const BoxShape shape{cells[0].size(), cells[1].size(), components};
    const auto number = std::find(shapes.begin(), shapes.end(), shape) - shapes.begin();
    if (number == std::ssize(shapes)) shapes.push_back(shape);
    return static_cast<int>(number);
  };
  for (Tile& tile : tiles) {
    tile.load_shape = number_of(tile.loaded, 3);
    tile.store_shape = number_of(tile.owned, kComponents);
  }
  return shapes;
}

std::vector<TensorMap> tensor_maps(const Layout& layout, void* state, int real_bytes,
                                   const std::vector<BoxShape>& shapes) {
  // Looked up at run time, so that the program starts without the driver's library.
  constexpr int kSinceCuda = 12000;
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, kSinceCuda,
                                         cudaEnableDefault),
        "finding cuTensorMapEncodeTiled");
  const auto encode = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);

  // Along x, y, the component and z, so that a box arrives one component after another.
  const StateArray& fields = layout.fields;
  const auto count = [](std::int64_t value) { return static_cast<cuuint64_t>(value); };
  const std::array sizes{count(fields.cells[0].end), count(fields.cells[1].end), count(kComponents),
                         count(fields.cells[2].end)};
  const std::array strides{count(fields.row_stride) * real_bytes, count(fields.pitch) * real_bytes,
                           count(fields.plane_stride) * real_bytes};
  const std::array<cuuint32_t, 4> every_element{1, 1, 1, 1};
  std::vector<TensorMap> maps;
  for (const BoxShape& shape : shapes) {
    std::array<cuuint32_t, 4> box = every_element;
    std::copy(shape.begin(), shape.end(), box.begin());
    CUtensorMap map{};
    const CUresult result = encode(
        &map, real_bytes == 4 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32 : CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
        sizes.size(), static_cast<char*>(state) + fields.origin * real_bytes, sizes.data(),
        strides.data(), box.data(), every_element.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
        CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (result != CUDA_SUCCESS) {
      throw MachineError(fmt::format(
          "cuTensorMapEncodeTiled failed with error {}. Use --schedule split.", int{result}));
    }
    maps.push_back(std::bit_cast<TensorMap>(map));
  }
  return maps;
}

}  // namespace curlwave::cuda
