#include "solver/cuda/check.hpp"

#include <fmt/core.h>

#include "solver/base/errors.hpp"

namespace curlwave::cuda {
namespace {

std::string_view remedy_for(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation:
      return "Free the card of other programs, or use larger cells or --schedule split.";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "Rebuild on this machine, or with this card in CMAKE_CUDA_ARCHITECTURES.";
    default: return "Check the card with nvidia-smi, or carry on with --resume --backend cpu.";
  }
}

}  // namespace

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next launch would take the blame
  int device = 0;
  cudaDeviceProp properties{};
  const bool known = cudaGetDevice(&device) == cudaSuccess &&
                     cudaGetDeviceProperties(&properties, device) == cudaSuccess;
  throw MachineError(fmt::format("{} failed on GPU {} ({}): {}. {}", action, device,
                                 known ? properties.name : "unknown", cudaGetErrorString(status),
                                 remedy_for(status)));
}

void check_launch(std::string_view kernel) {
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    check(status, fmt::format("launching {}", kernel));
  }
}

}  // namespace curlwave::cuda
