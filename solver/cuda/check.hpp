#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace curlwave::cuda {

/// Throws a MachineError that names the action, the device and the remedy.
void check(cudaError_t status, std::string_view action);

void check_launch(std::string_view kernel);

}  // namespace curlwave::cuda
