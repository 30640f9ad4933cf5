// The split schedule: one kernel for each field, a thread to each pack, in place.

#include "solver/cuda/early_launch.cuh"
#include "solver/cuda/kernels.hpp"
#include "solver/step/pack.hpp"
#include "solver/step/row_update.hpp"

namespace curlwave::cuda {
namespace {

constexpr int kThreads = 128;
template <class Real, bool kHasPoles = false>
constexpr int kResidentBlocks = sizeof(Real) == sizeof(float) && !kHasPoles ? 6 : 5;

template <Field kField, class Real, bool kHasPoles = false>
__global__ void __launch_bounds__(kThreads, kResidentBlocks<Real, kHasPoles>)
    step_split(const __grid_constant__ PlanView<Real> plan, Real* state, unsigned blocks_per_plane,
               int step) {
  using V = Pack<Real>;
  // E goes backwards, to start on the planes that H left in the cache, and the other way round.
  const unsigned block = kField == kH ? blockIdx.x : gridDim.x - 1 - blockIdx.x;
  const unsigned packs = plan.layout.fields.cells[0].end / V::kLanes;
  const unsigned pack = block % blocks_per_plane * kThreads + threadIdx.x;
  const int x = pack % packs * V::kLanes;
  const int y = pack / packs;
  if (y >= plan.layout.extent[1]) return;
  const RowUpdate<kField, V, kHasPoles> update(plan, state, y, block / blocks_per_plane, step);
  wait_for_last_kernel();
  update(x, plan.layout.slab_side(0, x));
}

}  // namespace

template <class Real>
void SplitKernels<Real>::step(const PlanView<Real>& plan, Real* state, int step) {
  const Region& cells = plan.layout.fields.cells;
  const std::int64_t packs = std::int64_t{cells[0].end} / Pack<Real>::kLanes * cells[1].end;
  const auto blocks_per_plane = static_cast<unsigned>(divide_up<std::int64_t>(packs, kThreads));
  const cudaLaunchConfig_t config{dim3(blocks_per_plane * cells[2].end), dim3(kThreads)};
  launch_early<step_split<kH, Real>>("step_split<B>", config, plan, state, blocks_per_plane, step);
  if (plan.fills != nullptr) {
    return launch_early<step_split<kE, Real, true>>("step_split<E, poles>", config, plan, state,
                                                    blocks_per_plane, step);
  }
  launch_early<step_split<kE, Real>>("step_split<E>", config, plan, state, blocks_per_plane, step);
}

template <class Real>
std::vector<KernelEntry> SplitKernels<Real>::entries() {
  return {
      {"step_split<B>", step_split<kH, Real>, kThreads, kResidentBlocks<Real>},
      {"step_split<E>", step_split<kE, Real>, kThreads, kResidentBlocks<Real>},
      {"step_split<E, poles>", step_split<kE, Real, true>, kThreads, kResidentBlocks<Real, true>}};
}

template struct SplitKernels<float>;
template struct SplitKernels<double>;

}  // namespace curlwave::cuda
