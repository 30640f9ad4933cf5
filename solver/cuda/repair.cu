// Kernels for a few listed cells: the repair zone's sectors, and the interface nodes.

#include "solver/cuda/early_launch.cuh"
#include "solver/cuda/kernels.hpp"
#include "solver/step/interface_update.hpp"
#include "solver/step/pack.hpp"
#include "solver/step/row_update.hpp"

namespace curlwave::cuda {
namespace {

constexpr int kThreads = 128;
template <class Real>
constexpr int kResidentSectorBlocks = sizeof(Real) == sizeof(float) ? 5 : 4;
constexpr int kResidentBlocks = 8;
template <class Real>
constexpr int kResidentJunctionBlocks = sizeof(Real) == sizeof(float) ? 8 : 6;

template <auto kKernel, class... Arguments>
void launch_for_each(const char* name, std::size_t items, const Arguments&... arguments) {
  if (items == 0) return;
  launch_early<kKernel>(name, {dim3(divide_up<std::size_t>(items, kThreads)), dim3(kThreads)},
                        arguments...);
}

/// Calls `work(cell, carried)` with the first cell of this thread's pack, if it has one, and a
/// bit for each of its lanes.
template <class Real, class Work>
CURLWAVE_DEVICE void on_own_pack(const Layout& layout, std::span<const Sector> sectors,
                                 unsigned block, Work work) {
  wait_for_last_kernel();
  const std::size_t item = std::size_t{block} * kThreads + threadIdx.x;
  if (item >= sectors.size() * Sector::kPacks) return;
  const Sector sector = sectors.data()[item / Sector::kPacks];
  const int x = sector.x + item % Sector::kPacks * Pack<Real>::kLanes;
  const unsigned height = layout.extent[1];
  if (x >= layout.fields.cells[0].end) return;
  work(Index3{x, int(sector.row % height), int(sector.row / height)},
       sector.carried >> (x - sector.x) & ((1U << Pack<Real>::kLanes) - 1));
}

template <Field kField, class Real>
__global__ void __launch_bounds__(kThreads, kResidentSectorBlocks<Real>)
    step_sectors(const __grid_constant__ PlanView<Real> plan, Real* state,
                 std::span<const Sector> sectors, int step) {
  // E goes backwards, to start on what H left in the cache.
  const unsigned block = kField == kH ? blockIdx.x : gridDim.x - 1 - blockIdx.x;
  on_own_pack<Real>(plan.layout, sectors, block, [&](const Index3& cell, unsigned carried) {
    const RowUpdate<kField, Pack<Real>> update(plan, state, cell[1], cell[2], step);
    update(cell[0], plan.layout.slab_side(0, cell[0]), carried);
  });
}

template <int kValues, class Real>
CURLWAVE_DEVICE void carry_packs(const Real* from, Real* to, int pitch, unsigned lanes) {
  using V = Pack<Real>;
  // Whole packs are stored even where only some lanes change: that is far quicker.
  const bool is_whole = lanes == (1U << V::kLanes) - 1;
  std::array<V, kValues> values;
#pragma unroll
  for (int v = 0; v < kValues; ++v) {
    const V repaired = V::load(from + v * pitch);
    const V kept = is_whole ? repaired : V::load(to + v * pitch);
    values[v] = V::generate(
        [&](int i) { return (lanes >> i & 1) != 0 ? repaired.lanes[i] : kept.lanes[i]; });
  }
#pragma unroll
  for (int v = 0; v < kValues; ++v) values[v].store(to + v * pitch);
}

template <int kValues, class Real>
CURLWAVE_DEVICE void carry_cell(const StateArray& array, const Index3& cell, unsigned lanes,
                                const StatePair<Real>& states) {
  const std::int64_t offset = array.offset(cell[0], cell[1], cell[2]);
  carry_packs<kValues>(states.from + offset, states.to + offset, array.pitch, lanes);
}

template <class Real>
CURLWAVE_DEVICE void carry_poles(const PlanView<Real>& plan, const Index3& cell, unsigned lanes,
                                 Real* side_to) {
  const RunWord word = plan.runs[plan.layout.run_index(cell[0], cell[1], cell[2])];
  if ((word & kSiteRun) == 0) return;
  for_each_pole(plan, plan.sites[word & kRunNumber].fills, cell[0],
                [&](const PoleStep<Real>& pole, const Real*, const Real* from) {
                  for (int v = 0; v < pole.stored_values(); ++v, from += kGainsPerBlock)
                    carry_packs<3>(from, side_to + (from - plan.side), kRunLength, lanes);
                });
}

template <class Real>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    carry_sectors(const __grid_constant__ PlanView<Real> plan, StatePair<Real> states,
                  std::span<const Sector> sectors) {
  const Layout& layout = plan.layout;
  on_own_pack<Real>(layout, sectors, blockIdx.x, [&](const Index3& cell, unsigned carried) {
    carry_cell<kComponents>(layout.fields, cell, carried, states);
#pragma unroll
    for (int a = 0; a < 3; ++a) {
      const int side = layout.slab_side(a, cell[a]);
      if (side >= 0) carry_cell<kMemoryComponents>(layout.slabs[a][side], cell, carried, states);
    }
    if (states.side_to != nullptr) carry_poles(plan, cell, carried, states.side_to);
  });
}

template <class Real>
__global__ void __launch_bounds__(kThreads, kResidentJunctionBlocks<Real>)
    resolve_junctions(const __grid_constant__ PlanView<Real> plan, const Real* state) {
  wait_for_last_kernel();
  const unsigned index = blockIdx.x * kThreads + threadIdx.x;
  if (index < plan.interfaces.junctions.count) resolve_junction(plan, state, index);
}

template <class Real>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    settle_nodes(const __grid_constant__ PlanView<Real> plan, Real* state, int step) {
  wait_for_last_kernel();
  const unsigned index = blockIdx.x * kThreads + threadIdx.x;
  if (index < plan.interfaces.nodes.count) settle_node(plan, state, index, step);
}

}  // namespace

template <class Real>
void RepairKernels<Real>::step(const PlanView<Real>& plan, Real* state, Field field,
                               std::span<const Sector> sectors, int step) {
  const std::size_t packs = sectors.size() * Sector::kPacks;
  if (field == kH)
    return launch_for_each<step_sectors<kH, Real>>("step_sectors<B>", packs, plan, state, sectors,
                                                   step);
  launch_for_each<step_sectors<kE, Real>>("step_sectors<E>", packs, plan, state, sectors, step);
}

template <class Real>
void RepairKernels<Real>::carry(const PlanView<Real>& plan, const StatePair<Real>& states,
                                std::span<const Sector> sectors) {
  launch_for_each<carry_sectors<Real>>("carry_sectors", sectors.size() * Sector::kPacks, plan,
                                       states, sectors);
}

template <class Real>
void RepairKernels<Real>::settle_interfaces(const PlanView<Real>& plan, Real* state, int step) {
  launch_for_each<resolve_junctions<Real>>("resolve_junctions", plan.interfaces.junctions.count,
                                           plan, state);
  launch_for_each<settle_nodes<Real>>("settle_nodes", plan.interfaces.nodes.count, plan, state,
                                      step);
}

template <class Real>
std::vector<KernelEntry> RepairKernels<Real>::entries() {
  return {{"step_sectors<B>", step_sectors<kH, Real>, kThreads, kResidentSectorBlocks<Real>},
          {"step_sectors<E>", step_sectors<kE, Real>, kThreads, kResidentSectorBlocks<Real>},
          {"carry_sectors", carry_sectors<Real>, kThreads, kResidentBlocks},
          {"resolve_junctions", resolve_junctions<Real>, kThreads, kResidentJunctionBlocks<Real>},
          {"settle_nodes", settle_nodes<Real>, kThreads, kResidentBlocks}};
}

template struct RepairKernels<float>;
template struct RepairKernels<double>;

}  // namespace curlwave::cuda
