#pragma once

// From Hopper on, a kernel can start while the one before it drains. It must then wait by itself
// for what it needs of that one.

#include "solver/base/types.hpp"
#include "solver/cuda/check.hpp"

namespace curlwave::cuda {

/// The next kernel starts only once every block of this one has called this or ended. Blocks that
/// would only wait are better not let in: they take room, and end up unevenly spread.
CURLWAVE_DEVICE void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

CURLWAVE_DEVICE void wait_for_last_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

template <auto kKernel, class... Arguments>
void launch(cudaLaunchConfig_t config, bool may_start_early, const Arguments&... arguments) {
  static const bool can_start_early = [] {
    cudaFuncAttributes built{};
    return cudaFuncGetAttributes(&built, kKernel) == cudaSuccess && built.ptxVersion >= 90;
  }();
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  config.attrs = &early;
  config.numAttrs = may_start_early && can_start_early ? 1 : 0;
  cudaLaunchKernelEx(&config, kKernel, arguments...);
}

/// For a kernel that waits for the last one, and can be so short that the gap between them counts.
template <auto kKernel, class... Arguments>
void launch_early(const char* name, const cudaLaunchConfig_t& config,
                  const Arguments&... arguments) {
  launch<kKernel>(config, true, arguments...);
  check_launch(name);
}

}  // namespace curlwave::cuda
