// Kernels that run between steps.

#include <algorithm>

#include "solver/cuda/early_launch.cuh"
#include "solver/cuda/kernels.hpp"
#include "solver/step/pack.hpp"
#include "solver/step/state_access.hpp"

namespace curlwave::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kResidentBlocks = 8;
constexpr int kSumsAThread = 20;
constexpr int kBandThreads = 64;
constexpr int kResidentBands = 12;

/// For a kernel that strides over its items.
unsigned blocks_for(std::int64_t items) {
  return static_cast<unsigned>(
      std::min<std::int64_t>(divide_up<std::int64_t>(items, kThreads), 8192));
}

template <class Work>
CURLWAVE_DEVICE void for_each_item(std::int64_t count, Work work) {
  const std::int64_t stride = std::int64_t{gridDim.x} * kThreads;
  for (std::int64_t i = blockIdx.x * kThreads + threadIdx.x; i < count; i += stride) work(i);
}

template <class Real>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    copy_ghosts(const __grid_constant__ Layout layout, const GhostRegion* regions, Real* state) {
  wait_for_last_kernel();
  const GhostRegion region = regions[blockIdx.y];
  for_each_item(cell_count(region.cells), [&](std::int64_t i) {
    const StateArray& array = region.array;
    const Index3 ghost = cell_at(region.cells, i);
    const Index3 real = real_cell_of(layout, ghost);
    const Real* const from = state + array.offset(real[0], real[1], real[2]);
    Real* const to = state + array.offset(ghost[0], ghost[1], ghost[2]);
    // All loads go first, so that they are waited for together.
    std::array<Real, kComponents> values;
#pragma unroll
    for (int c = 0; c < kComponents; ++c)
      values[c] = c < array.components ? from[c * array.pitch] : 0;
#pragma unroll
    for (int c = 0; c < kComponents; ++c) {
      if (c < array.components) to[c * array.pitch] = values[c];
    }
  });
}

template <class Real>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    gather_nodes(const __grid_constant__ Layout layout, const Real* state, Region nodes, Real* to) {
  for_each_item(cell_count(nodes) * kComponents, [&](std::int64_t i) {
    to[i] = value_at(layout, state, cell_at(nodes, i / kComponents), i % kComponents);
  });
}

template <class Real>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    copy_side_values(std::span<const SideCopy> copies, const Real* from, Real* to) {
  wait_for_last_kernel();
  for_each_item(copies.size() * kRunLength, [&](std::int64_t item) {
    const SideCopy copy = copies.data()[item / kRunLength];
    for (int i = item % kRunLength; i < copy.count; i += kRunLength)
      to[copy.to + i] = from[copy.from + i];
  });
}

/// This block's gauge's part of the first sample. A batch's sums lie one after the other.
template <class Real>
CURLWAVE_DEVICE Real* held_values(const GaugeBatch<Real>& batch) {
  return batch.held +
         (batch.gauges[blockIdx.z].sums - batch.gauges[0].sums) / (2 * batch.frequencies);
}

template <class Real>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    hold_sample(const __grid_constant__ Layout layout, const Real* state, GaugeBatch<Real> batch,
                int sample) {
  wait_for_last_kernel();
  const Gauge gauge = batch.gauges[blockIdx.z];
  Real* const held = held_values(batch) + sample * batch.nodes;
  for_each_item(cell_count(gauge.nodes), [&](std::int64_t node) {
    held[node] = gauged_value(layout, state, gauge, cell_at(gauge.nodes, node));
  });
}

/// A thread to each node of a gauge and each few of its frequencies.
template <class Real>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    add_to_gauges(const __grid_constant__ Layout layout, const Real* state, GaugeBatch<Real> batch,
                  Phases<Real> phases) {
  wait_for_last_kernel();
  const Gauge gauge = batch.gauges[blockIdx.z];
  const std::int64_t nodes = cell_count(gauge.nodes);
  const int first = blockIdx.y * kSumsAThread;
  const int count = 2 * batch.frequencies - first;
  for_each_item(nodes, [&](std::int64_t node) {
    Real* const stored = batch.side + gauge.sums + first * nodes + node;
    // All loads go first, so that they are waited for together.
    std::array<Real, kSumsAThread> sums;
#pragma unroll
    for (int i = 0; i < kSumsAThread; ++i) sums[i] = i < count ? stored[i * nodes] : 0;
    const auto add = [&](int sample, Real value) {
      const Real* const own =
          phases.values + sample * phases.stride + 2 * gauge.frequencies.begin + first;
#pragma unroll
      for (int i = 0; i < kSumsAThread; ++i) sums[i] += (i < count ? own[i] : 0) * value;
    };
    if (batch.held == nullptr) {
      add(0, gauged_value(layout, state, gauge, cell_at(gauge.nodes, node)));
    } else {
      const Real* const held = held_values(batch) + node;
      for (int sample = 0; sample < phases.samples; ++sample)
        add(sample, held[sample * batch.nodes]);
    }
#pragma unroll
    for (int i = 0; i < kSumsAThread; ++i) {
      if (i < count) stored[i * nodes] = sums[i];
    }
  });
}

/// A block to each band: its threads sum the columns, and the first then adds those up in order.
template <class Real>
__global__ void __launch_bounds__(kBandThreads, kResidentBands)
    weigh_bands(const __grid_constant__ PlanView<Real> plan, const Real* state, double* bands) {
  using V = Pack<Real>;
  constexpr int kColumns = kBandThreads * V::kLanes;
  __shared__ double columns[kColumns];
  const Layout& layout = plan.layout;
  const int band = gridDim.x - 1 - blockIdx.x;  // the last planes stepped are still in the cache
  const Region nodes = band_nodes(layout, own_bands(layout).begin + band);
  const Range real = layout.real_cells(0);
  double sum = 0;
  for (int first = real.begin; first < real.end; first += kColumns) {
    const int x = first + threadIdx.x * V::kLanes;
    double sums[V::kLanes] = {};
    for (int y = nodes[1].begin; y < nodes[1].end && x < real.end; ++y) {
      add_energy<V>(plan, state, x, y + layout.shift[1], nodes[2].begin + layout.shift[2], sums);
    }
    for (int lane = 0; lane < V::kLanes; ++lane) columns[x - first + lane] = sums[lane];
    __syncthreads();
    if (threadIdx.x == 0) sum = add_in_order(sum, columns, min(kColumns, real.end - first));
    __syncthreads();
  }
  if (threadIdx.x < nodes[1].size()) {
    columns[threadIdx.x] = filter_energy(plan, nodes[1].begin + threadIdx.x + layout.shift[1],
                                         nodes[2].begin + layout.shift[2]);
  }
  __syncthreads();
  if (threadIdx.x == 0) bands[band] = add_in_order(sum, columns, nodes[1].size());
}

template <class Real>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    hash_fields(const __grid_constant__ Layout layout, const Real* state, Region nodes,
                unsigned long long* total) {
  unsigned long long sum = 0;
  for_each_item(cell_count(nodes),
                [&](std::int64_t i) { sum += hash_cell(layout, state, cell_at(nodes, i)); });
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(~0U, sum, distance);
  }
  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

}  // namespace

template <class Real>
void StateKernels<Real>::refresh_ghosts(const Layout& layout, const GhostRegion* regions, int count,
                                        Real* state) {
  const std::int64_t side = *std::max_element(layout.extent.begin(), layout.extent.end());
  const std::int64_t face = std::min(side * side, cell_count(layout.fields.cells));
  launch_early<copy_ghosts<Real>>("copy_ghosts", {dim3(blocks_for(face), count), dim3(kThreads)},
                                  layout, regions, state);
}

template <class Real>
void StateKernels<Real>::copy_side(std::span<const SideCopy> copies, const Real* from, Real* to,
                                   cudaStream_t stream) {
  if (copies.empty()) return;
  launch_early<copy_side_values<Real>>(
      "copy_side_values", {dim3(blocks_for(copies.size() * kRunLength)), dim3(kThreads), 0, stream},
      copies, from, to);
}

template <class Real>
void GaugeKernels<Real>::hold(const Layout& layout, const Real* state,
                              const GaugeBatch<Real>& batch, int sample) {
  const dim3 blocks(blocks_for(batch.most_nodes), 1, batch.count);
  launch_early<hold_sample<Real>>("hold_sample", {blocks, dim3(kThreads)}, layout, state, batch,
                                  sample);
}

template <class Real>
void GaugeKernels<Real>::add(const Layout& layout, const Real* state, const GaugeBatch<Real>& batch,
                             const Phases<Real>& phases) {
  const dim3 blocks(blocks_for(batch.most_nodes), divide_up(2 * batch.frequencies, kSumsAThread),
                    batch.count);
  launch_early<add_to_gauges<Real>>("add_to_gauges", {blocks, dim3(kThreads)}, layout, state, batch,
                                    phases);
}

template <class Real>
void StateKernels<Real>::gather(const Layout& layout, const Real* state, const Region& nodes,
                                Real* to) {
  gather_nodes<<<blocks_for(cell_count(nodes) * kComponents), kThreads>>>(layout, state, nodes, to);
  check_launch("gather_nodes");
}

template <class Real>
void StateKernels<Real>::energy_by_band(const PlanView<Real>& plan, const Real* state,
                                        double* bands) {
  weigh_bands<<<own_bands(plan.layout).size(), kBandThreads>>>(plan, state, bands);
  check_launch("weigh_bands");
}

template <class Real>
void StateKernels<Real>::hash(const Layout& layout, const Real* state, std::uint64_t* sum) {
  const Region nodes = layout.own;
  hash_fields<<<blocks_for(cell_count(nodes)), kThreads>>>(
      layout, state, nodes, reinterpret_cast<unsigned long long*>(sum));
  check_launch("hash_fields");
}

template <class Real>
std::vector<KernelEntry> StateKernels<Real>::entries() {
  return {{"copy_ghosts", copy_ghosts<Real>, kThreads, kResidentBlocks},
          {"copy_side_values", copy_side_values<Real>, kThreads, kResidentBlocks},
          {"gather_nodes", gather_nodes<Real>, kThreads, kResidentBlocks},
          {"hold_sample", hold_sample<Real>, kThreads, kResidentBlocks},
          {"add_to_gauges", add_to_gauges<Real>, kThreads, kResidentBlocks},
          {"weigh_bands", weigh_bands<Real>, kBandThreads, kResidentBands},
          {"hash_fields", hash_fields<Real>, kThreads, kResidentBlocks}};
}

template struct GaugeKernels<float>;
template struct GaugeKernels<double>;
template struct StateKernels<float>;
template struct StateKernels<double>;

}  // namespace curlwave::cuda
