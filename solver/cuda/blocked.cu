// The time-blocked kernel: several steps for one trip through device memory.
//
// A block takes one tile, a thread to each pack of its cross-section, and marches along z. Time
// level t works t planes behind level 0 and hands its results to the next level in registers.
// Neighbours in x and y meet in shared memory, where the next plane also arrives in the background.

#include <cuda_pipeline.h>

#include "solver/cuda/check.hpp"
#include "solver/cuda/kernels.hpp"
#include "solver/cuda/tile_memory.cuh"

namespace curlwave::cuda {
namespace {

constexpr int kLevels = kDeepestTileBlock;

template <class Real, bool kAbsorbs>
class March {
  using V = Pack<Real>;
  static constexpr int kLanes = V::kLanes;

 public:
  __device__ __forceinline__ March(const PlanView<Real>& plan, const Tile& tile, const Real* from,
                                   Real* to, int column, int row)
      : plan_(plan),
        layout_(plan.layout),
        shared_(plan, tile, column, row),
        from_(from),
        to_(to),
        planes_(tile.owned[2]),
        x_(tile.loaded[0].begin + column * kLanes),
        y_(tile.loaded[1].begin + row),
        owns_(tile.owned[0].contains(x_) && tile.owned[1].contains(y_)) {}

  __device__ __forceinline__ void run(int first_step, int steps) {
    const int earliest = planes_.begin - steps - 1;
    const int start = max(earliest, -1);
    int ring = 0;  // where level 0 finds its CPML memory
    RunWord next_word = fetch(start, ring);
    __syncthreads();
    for (int z = start; z < planes_.end + steps - 1; ++z) {
      Vec3<V> e;  // a plane ahead of h
      Vec3<V> h;
      __pipeline_wait_prior(0);
#pragma unroll
      for (int c = 0; c < 3; ++c) {
        e[c] = shared_.staged(slot_of(kE, c));
        h[c] = shared_.staged(slot_of(kH, c));
      }
#pragma unroll
      for (int t = kLevels - 1; t > 0; --t) words_[t] = words_[t - 1];
      words_[0] = next_word;
      const int next_ring = ring + 1 < kMemoryPlanes ? ring + 1 : 0;
      if (z + 2 < planes_.end + steps) next_word = fetch(z + 1, next_ring);

      // A level joins in once it is in the grid and its results can reach a plane of the tile's.
      const int levels = min(min(steps, z + 2), (z - earliest) / 2 + 1);
      const bool finishes_plane = owns_ && z + 1 - steps >= planes_.begin;
      step_levels<0>(levels, z, ring, first_step, finishes_plane, e, h);
      if (finishes_plane) store_memory(z + 1 - steps, planes_behind(ring, steps - 1));
      if (levels == 1) __syncthreads();  // no later level's barrier has published level 0's E
      ring = next_ring;
    }
  }

 private:
  __device__ __forceinline__ static int planes_behind(int ring, int count) {
    return ring - count + (ring < count ? kMemoryPlanes : 0);
  }

  __device__ __forceinline__ bool absorbs(int axis, int z) const {
    if (!kAbsorbs || !shared_.has_memory(axis)) return false;
    return axis != 2 || layout_.slab_side(2, z) >= 0;
  }

  /// Calls `move(shared, offset)` for each pack of this thread's CPML memory in plane `z`.
  template <class Move>
  __device__ __forceinline__ void for_each_memory(int z, int ring, Move move) const {
#pragma unroll
    for (int a = 0; a < 3; ++a) {
      if (!absorbs(a, z)) continue;
      const Index3 at{not_hoisted(x_), not_hoisted(y_), z};
      const StateArray& slab = layout_.slabs[a][at[a] >= layout_.slabs[a][0].cells[a].end];
      const std::int64_t offset = slab.offset(at[0], at[1], z);
#pragma unroll
      for (int m = 0; m < kMemoryComponents; ++m) {
        move(shared_.memory(a, ring) + m * TileMemory<Real>::kMemoryStride, offset + m * slab.pitch);
      }
    }
  }

  /// Starts to copy what level 0 needs for plane `z`, and returns the plane's word.
  __device__ __forceinline__ RunWord fetch(int z, int ring) const {
    const StateArray& fields = layout_.fields;
    const bool in_grid = fields.cells[2].contains(z);
    const RunWord word = in_grid ? __ldg(plan_.runs + layout_.run_index(x_, y_, z)) : 0;
#pragma unroll
    for (int field = 0; field < 2; ++field) {
      const int plane = max(-layout_.halo[2], min(field == kE ? z + 1 : z,
                                                  layout_.extent[2] - 1 + layout_.halo[2]));
      const Real* source = from_ + fields.offset(x_, y_, plane);
#pragma unroll
      for (int slot = 3 * field; slot < 3 * field + 3; ++slot) {
        __pipeline_memcpy_async(&shared_.staged(slot), source + slot * fields.pitch, kPackBytes);
      }
    }
    // Beyond the grid the fields must stay zero, so the memory that acts on them must be too.
    for_each_memory(z, ring, [&](Real* shared, std::int64_t offset) {
      if (in_grid) {
        __pipeline_memcpy_async(shared, from_ + offset, kPackBytes);
      } else {
        V::splat(0).store(shared);
      }
    });
    __pipeline_commit();
    return word;
  }

  __device__ __forceinline__ void store(int z, const Vec3<V>& e, const Vec3<V>& h) const {
    Real* const target = to_ + layout_.fields.offset(x_, y_, z);
#pragma unroll
    for (int c = 0; c < 3; ++c) {
      e[c].store(target + slot_of(kE, c) * layout_.fields.pitch);
      h[c].store(target + slot_of(kH, c) * layout_.fields.pitch);
    }
  }

  __device__ __forceinline__ void store_memory(int z, int ring) const {
    for_each_memory(z, ring, [&](const Real* shared, std::int64_t offset) {
      V::load(shared).store(to_ + offset);
    });
  }

  /// Steps `field` by the curl of `other`, which is published as `entry`; `beside` is the
  /// neighbouring plane of `other`.
  template <Field kField>
  __device__ __forceinline__ void step_field(Vec3<V>& field, const Vec3<V>& other,
                                             const Vec3<V>& beside, int entry, RunWord word, int z,
                                             int ring, int step) const {
    constexpr int kStride = TileMemory<Real>::kMemoryStride;
    Vec3<Transverse<V>> difference =
        differences<kField>(other, shared_.template neighbours<kField>(entry, other, beside));
    Vec3<V> scale;
#pragma unroll
    for (int a = 0; a < 3; ++a) {
      if (absorbs(a, z)) {
        absorb(shared_.template entry<kField>(a, z), shared_.memory(a, ring) + 2 * kField * kStride,
               kStride, difference[a]);
      }
    }
#pragma unroll
    for (int a = 0; a < 3; ++a) scale[a] = shared_.template entry<kField>(a, z).scale;
    advance_pack<kField>(plan_, word, x_, step, field, curl(difference, scale),
                         [&] { return owns_ && planes_.contains(z); });
  }

  /// Level t takes h at plane z and e at plane z + 1, and gives both at plane z, a step later.
  template <int t>
  __device__ __forceinline__ void step_levels(int levels, int z, int ring, int step, bool stores,
                                              const Vec3<V>& e_above, Vec3<V> h) {
    Vec3<V> e = shared_.published(t, e_y_[t]);
    step_field<kH>(h, e, e_above, t, words_[t], z, ring, step);
    // Two entries take turns to hold H, so one barrier a level is enough.
    h_entry_ = 2 * kLevels + 1 - h_entry_;
    shared_.template publish<kH>(h_entry_, h);
    __syncthreads();
    shared_.template publish<kE>(t, e_above);
    e_y_[t] = e_above[1];
    const Vec3<V> below = h_below_[t];
    step_field<kE>(e, h, below, h_entry_, words_[t], z, ring, step);
    h_below_[t] = h;
    if constexpr (t + 1 < kLevels) {
      if (t + 1 < levels) {
        return step_levels<t + 1>(levels, z - 1, planes_behind(ring, 1), step + 1, stores, e, below);
      }
    }
    if (stores) store(z, e, h);
  }

  const PlanView<Real>& plan_;
  const Layout& layout_;
  TileMemory<Real> shared_;
  const Real* from_;
  Real* to_;
  Range planes_;
  int x_;
  int y_;
  bool owns_;
  int h_entry_ = kLevels;
  // What each level keeps from one plane to the next, besides Ex and Ez in shared memory.
  std::array<V, kLevels> e_y_{};
  std::array<Vec3<V>, kLevels> h_below_{};
  std::array<RunWord, kLevels> words_{};
};

template <class Real>
__global__ void __launch_bounds__(kTileThreads, 1)
    step_tiles(const __grid_constant__ PlanView<Real> plan, const Tile* tiles, const Real* from,
               Real* to, int first_step, int steps) {
  constexpr int kLanes = Pack<Real>::kLanes;
  const Tile tile = tiles[blockIdx.x];
  if (threadIdx.x >= tile.threads(kLanes)) return;
  const int packs = tile.loaded[0].size() / kLanes;
  const int column = threadIdx.x % packs;
  const int row = threadIdx.x / packs;
  if (tile.memory_records(plan.layout, kLanes) > 0) {
    March<Real, true>(plan, tile, from, to, column, row).run(first_step, steps);
  } else {
    March<Real, false>(plan, tile, from, to, column, row).run(first_step, steps);
  }
}

}  // namespace

template <class Real>
void BlockedKernels<Real>::steps(const PlanView<Real>& plan, const TileList& tiles,
                                 const Real* from, Real* to, int first_step, int steps) {
  step_tiles<<<tiles.count, kTileThreads, tiles.shared_bytes>>>(plan, tiles.tiles, from, to,
                                                                first_step, steps);
  check_launch("step_tiles");
}

template <class Real>
std::vector<KernelEntry> BlockedKernels<Real>::entries() {
  return {{"step_tiles", reinterpret_cast<const void*>(step_tiles<Real>), kTileThreads, 1}};
}

template struct BlockedKernels<float>;
template struct BlockedKernels<double>;

}  // namespace curlwave::cuda
