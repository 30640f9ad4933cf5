// The time-blocked kernel: several steps for one trip through device memory, a block to each tile.
// A tile waits only for its neighbours' last trip, so one trip starts while the last one drains.

#include <cuda/atomic>

#include "solver/cuda/check.hpp"
#include "solver/cuda/early_launch.cuh"
#include "solver/cuda/march.cuh"

namespace curlwave::cuda {
namespace {

CURLWAVE_DEVICE auto trips_of(const TileList& tiles, int task) {
  return ::cuda::atomic_ref<unsigned, ::cuda::thread_scope_device>(tiles.trips_by_task[task]);
}

/// They belong to a launch whose blocks have all started, so this cannot wait for ever.
CURLWAVE_DEVICE void wait_for_neighbours(const TileList& tiles, Range neighbours, int threads) {
  for (int i = neighbours.begin + threadIdx.x; i < neighbours.end; i += threads) {
    const auto finished = trips_of(tiles, tiles.neighbours[i]);
    while (static_cast<int>(tiles.trips - finished.load(::cuda::memory_order_acquire)) > 0) {
    }
  }
}

template <class Real, int kSteps, bool kHasPoles = false>
__global__ void __launch_bounds__(kTileThreads, 1)
    step_tiles(const __grid_constant__ PlanView<Real> plan,
               const __grid_constant__ StatePair<Real> states,
               const __grid_constant__ TileList tiles, int first_step) {
  let_next_kernel_start();
  const TileTask task = tiles.tasks[blockIdx.x];
  if (threadIdx.x >= task.tile.threads(Pack<Real>::kLanes)) return;
  March<Real, kSteps, kHasPoles> march(plan, task.tile, states, first_step);
  wait_for_neighbours(tiles, task.neighbours, task.tile.threads(Pack<Real>::kLanes));
  __syncthreads();
  march.run();
  __syncthreads();
  if (threadIdx.x == 0)
    trips_of(tiles, blockIdx.x).store(tiles.trips + 1, ::cuda::memory_order_release);
}

template <class Real, std::size_t kIndex = 0, class... Arguments>
void launch_tiles(int depth, const Arguments&... arguments) {
  if constexpr (kIndex + 1 < kTileDepths.size()) {
    if (depth != kTileDepths[kIndex]) return launch_tiles<Real, kIndex + 1>(depth, arguments...);
  }
  launch<step_tiles<Real, kTileDepths[kIndex]>>(arguments...);
}

template <class Real>
constexpr auto kStepTilesWithPoles = step_tiles<Real, kPoleTileDepth, true>;

template <class Real>
const std::array kKernels{step_tiles<Real, kTileDepths[0]>, step_tiles<Real, kTileDepths[1]>,
                          step_tiles<Real, kTileDepths[2]>};

}  // namespace

template <class Real>
void BlockedKernels<Real>::steps(const PlanView<Real>& plan, TileList& tiles,
                                 const StatePair<Real>& states, int first_step, int depth,
                                 bool overlaps, cudaStream_t stream) {
  if (tiles.count == 0) return;
  const cudaLaunchConfig_t config{dim3(tiles.count), dim3(kTileThreads),
                                  static_cast<std::size_t>(tiles.shared_bytes), stream};
  if (plan.pole_runs != nullptr) {
    launch<kStepTilesWithPoles<Real>>(config, overlaps, plan, states, tiles, first_step);
  } else {
    launch_tiles<Real>(depth, config, overlaps, plan, states, tiles, first_step);
  }
  ++tiles.trips;
  check_launch("step_tiles");
}

template <class Real>
std::vector<KernelEntry> BlockedKernels<Real>::entries() {
  std::vector<KernelEntry> all;
  for (std::size_t i = 0; i < kTileDepths.size(); ++i) {
    all.push_back(
        {"step_tiles<" + std::to_string(kTileDepths[i]) + ">", kKernels<Real>[i], kTileThreads, 1});
  }
  all.push_back({"step_tiles<poles>", kStepTilesWithPoles<Real>, kTileThreads, 1});
  return all;
}

template struct BlockedKernels<float>;
template struct BlockedKernels<double>;

}  // namespace curlwave::cuda
