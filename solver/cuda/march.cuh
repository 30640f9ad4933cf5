#pragma once

// One tile's trip: a thread to each pack of its cross-section marches along z. Time level t works t
// planes behind level 0 and hands its results to the next level in registers. Neighbours in x and y
// meet in shared memory, where the next plane also arrives in the background.

#include <cuda_pipeline.h>

#include <bit>

#include "solver/cuda/kernels.hpp"
#include "solver/cuda/tile_memory.cuh"
#include "solver/step/pole_update.hpp"

namespace curlwave::cuda {

/// Nothing reads it before the next trip, so the cache had better keep the halos that tiles share.
template <class Real>
CURLWAVE_DEVICE void write_out(const Pack<Real>& pack, Real* to) {
  __stcs(reinterpret_cast<uint4*>(to), std::bit_cast<uint4>(pack));
}

/// Unlike `__syncthreads`, this allows them to be in other code.
CURLWAVE_DEVICE void meet_other_warps() { __barrier_sync(0); }

/// What a pass over one plane has to deal with. Each variant of its code can do all that the
/// earlier ones can. Any more would crowd the instruction cache, and be slower.
enum class Variant {
  kInside,
  kSides,     // walls, a PML or a grading along x and y
  kEnds,      // the same along z
  kAnything,  // currents, taps and magnetic media
};

constexpr bool meets(Variant variant, int axis) {
  return variant >= (axis == 2 ? Variant::kEnds : Variant::kSides);
}

template <class Real, int kLevels, bool kHasPoles>
class March {
  using V = Pack<Real>;
  using Memory = TileMemory<Real, kLevels>;
  static constexpr int kPlanes = held_planes(kLevels);

 public:
  CURLWAVE_DEVICE March(const PlanView<Real>& plan, const Tile& tile, const StatePair<Real>& states,
                        int first_step)
      : plan_(plan),
        layout_(plan.layout),
        states_(states),
        first_step_(first_step),
        planes_(tile.owned[2]),
        shared_(plan, tile) {
    int& x = shared_.note(kX);
    int& y = shared_.note(kY);
    owns_ = tile.owned[0].contains(x) && tile.owned[1].contains(y);
    const int rows_outside = max(tile.owned[1].begin - y, y + 1 - tile.owned[1].end);
#pragma unroll
    for (int t = 1; t < kLevels; ++t) levels_ += in_any_lane(rows_outside <= kLevels - t) ? 1 : 0;
    x = layout_.source_of(0, x);
    y = layout_.source_of(1, y);
    const bool is_inside =
        layout_.uniform[0].covers(tile.loaded[0]) && layout_.uniform[1].covers(tile.loaded[1]);
    const bool is_magnetic = plan.media[kH].plain_words != kSiteRun;
    shared_.note(kLeanestVariant) = static_cast<int>(is_magnetic ? Variant::kAnything
                                                     : is_inside ? Variant::kInside
                                                                 : Variant::kSides);
  }

  /// A barrier must come first.
  CURLWAVE_DEVICE void run() {
    const int start = first_plane(0);
    words_[0] = layout_.fields.cells[2].contains(start) ? *word_at(start) : 0;
    poles_[0] = poles_at(start);
    fetch<Variant::kAnything>(start, 0);
    for (int z = start, ring = 0; z < end();) {
      if constexpr (kLevels == kDeepestTileBlock || kHasPoles) {
        take(leg_from(z), z, ring);
      } else {  // shallow trips are rare
        take<Variant::kAnything>({Variant::kAnything, end()}, z, ring);
      }
    }
  }

 private:
  /// Passes that one variant can take, unless a site turns up.
  struct Leg {
    Variant variant;
    int end;
  };

  CURLWAVE_DEVICE static bool in_any_lane(bool holds) { return __any_sync(~0U, holds); }

  /// Level t takes up this plane, to publish the first one that it has to step.
  CURLWAVE_DEVICE int first_plane(int t) const { return max(planes_.begin - kLevels - 1 + t, -1); }
  CURLWAVE_DEVICE int end() const { return planes_.end + kLevels - 1; }

  CURLWAVE_DEVICE Leg leg_from(int z) const {
    // A shuffle tells the compiler that the warp agrees.
    const Variant leanest{__shfl_sync(~0U, shared_.note(kLeanestVariant), 0)};
    if (leanest == Variant::kAnything) return {leanest, end()};
    RunWord flags = 0;
#pragma unroll
    for (int t = 0; t < kLevels; ++t) flags |= words_[t];
    if (in_any_lane(flags >= kSiteRun)) return {Variant::kAnything, z + 1};
    // A pass stores the plane of its last level, and fetches the one after its first.
    const Range inside{layout_.uniform[2].begin + kLevels - 1, layout_.uniform[2].end - 1};
    if (inside.contains(z)) return {leanest, min(inside.end, end())};
    return {Variant::kEnds, z < inside.begin ? min(inside.begin, end()) : end()};
  }

  template <Variant kVariant = Variant::kInside>
  CURLWAVE_DEVICE void take(const Leg& leg, int& z, int& ring) {
    if constexpr (kVariant != Variant::kAnything) {
      constexpr Variant kNext{static_cast<int>(kVariant) + 1};
      if (leg.variant != kVariant) return take<kNext>(leg, z, ring);
    }
    do {
      take_pass<kVariant>(z++, ring);
      ring = next_in_ring(ring);
    } while (z < leg.end && !in_any_lane(words_[0] >= kSiteRun));
  }

  template <Variant kVariant>
  CURLWAVE_DEVICE void take_pass(int z, int ring) {
#pragma unroll
    for (int t = kLevels; t > 0; --t) {
      words_[t] = words_[t - 1];
      poles_[t] = poles_[t - 1];
    }
    poles_[0] = poles_at(z + 1);
    Vec3<V> e;
    Vec3<V> h;
    __pipeline_wait_prior(0);
#pragma unroll
    for (int c = 0; c < 3; ++c) {
      e[c] = shared_.arrived(slot_of(kE, c));
      h[c] = shared_.arrived(slot_of(kH, c));
    }
    words_[0] = shared_.note(kArrivedWord);
    step_levels<kVariant, 0>(z, ring, e, h);
    if (const int done = z + 1 - kLevels; owns_ && done >= planes_.begin) {
      const int place = behind_in_ring(ring, kLevels - 1);
      for_each_memory<kVariant>(done, place, [&](Real* shared, auto offset) {
        write_out(V::load(shared), states_.to + offset);
      });
      for_each_pole_pack(poles_[kLevels], place, [&](Real* shared, auto offset) {
        write_out(V::load(shared), states_.side_to + offset);
      });
    }
  }

  template <Field kField>
  struct Place {
    static constexpr bool kMayBeLossy = kField == kE;  // to spare registers, absorbers are repaired
    const March& march;
    int z;
    const Vec3<V>* early_gains;
    CURLWAVE_DEVICE int x() const { return march.shared_.note(kX); }
    CURLWAVE_DEVICE Vec3<V> gains(const MediaView<Real>& media, RunWord medium) const {
      return early_gains != nullptr ? *early_gains : mixed_gains<V>(media, medium, x());
    }
    CURLWAVE_DEVICE unsigned original_lanes() const {
      return march.owns_ && march.planes_.contains(z) ? ~0U : 0;
    }
  };

  // The planes in hand take turns in a ring of places for their CPML memory.
  CURLWAVE_DEVICE static int next_in_ring(int ring) { return ring + 1 < kPlanes ? ring + 1 : 0; }
  CURLWAVE_DEVICE static int behind_in_ring(int ring, int planes) {
    return ring - planes + (ring < planes ? kPlanes : 0);
  }

  /// `StateArray::offset` in far fewer instructions. The tiler sees to it that a plane is small.
  CURLWAVE_DEVICE std::int64_t offset_at(const StateArray& array, int z) const {
    const int in_plane = shared_.note(kY) * static_cast<int>(array.row_stride) + shared_.note(kX);
    return array.origin + std::int64_t{z} * static_cast<int>(array.plane_stride) + in_plane;
  }

  CURLWAVE_DEVICE std::int64_t run_at(int z) const {
    return layout_.run_index(shared_.note(kX), shared_.note(kY), z);
  }
  CURLWAVE_DEVICE const RunWord* word_at(int z) const { return plan_.runs + run_at(z); }

  CURLWAVE_DEVICE PoleRun poles_at(int z) const {
    if (!kHasPoles || !layout_.fields.cells[2].contains(z)) return {};
    return plan_.pole_runs[run_at(layout_.source_of(2, z))];
  }

  /// Calls `move(shared, offset)` for each pack of this thread's poles in a plane.
  template <class Move>
  CURLWAVE_DEVICE void for_each_pole_pack(PoleRun run, int ring, Move move) const {
    if (!kHasPoles) return;
    const std::int64_t first =
        std::int64_t{run.first_block} * kGainsPerBlock + cell_in_run(shared_.note(kX));
    for (int block = 0; block < run.blocks; ++block) {
#pragma unroll
      for (int c = 0; c < 3; ++c) {
        const int pack = 3 * block + c;
        move(shared_.poles(ring) + pack * Memory::kMemoryStride, first + pack * kRunLength);
      }
    }
  }

  CURLWAVE_DEVICE void step_poles(PoleRun run, int ring, const Vec3<V>& e, Vec3<V>& curl) const {
    constexpr int kStride = Memory::kMemoryStride;
    Real* state = shared_.poles(ring);
#pragma unroll 1
    for (int p = run.first_pole; p < run.first_pole + run.poles; ++p) {
      const PoleStep<Real> pole = plan_.poles[p];
      step_pole(pole, Vec3<V>{V::splat(1), V::splat(1), V::splat(1)}, e, state, kStride, curl);
      state += 3 * pole.stored_values() * kStride;
    }
  }

  CURLWAVE_DEVICE bool absorbs(Variant variant, int axis, int z) const {
    if (!meets(variant, axis) || !shared_.has_memory(axis)) return false;
    return axis != 2 || layout_.slab_side(2, z) >= 0;
  }

  /// Calls `move(shared, offset)` for each pack of this thread's CPML memory in plane `z`.
  template <Variant kVariant, class Move>
  CURLWAVE_DEVICE void for_each_memory(int z, int ring, Move move) const {
#pragma unroll
    for (int a = 0; a < 3; ++a) {
      if (!absorbs(kVariant, a, z)) continue;
      const Index3 at{shared_.note(kX), shared_.note(kY), z};
      const auto& [low, high] = layout_.slabs[a];
      const bool is_high = at[a] >= low.cells[a].end;
      const std::int64_t offset = is_high ? offset_at(high, z) : offset_at(low, z);
      const int pitch = a == 0 && is_high ? high.pitch : low.pitch;
#pragma unroll
      for (int m = 0; m < kMemoryComponents; ++m)
        move(shared_.memory(a, ring) + m * Memory::kMemoryStride, offset + m * pitch);
    }
  }

  /// Starts to bring in all that level 0 needs for plane z, and the word of the plane after.
  template <Variant kVariant>
  CURLWAVE_DEVICE void fetch(int z, int ring) const {
    const Range grid = layout_.fields.cells[2];
#pragma unroll
    for (int field = 0; field < 2; ++field) {
      const int plane =
          min(layout_.source_of(2, field == kE ? z + 1 : z), grid.end - 1 + layout_.halo[2]);
      const Real* const cell =
          states_.from + offset_at(layout_.fields, max(plane, -layout_.halo[2]));
#pragma unroll
      for (int slot = 3 * field; slot < 3 * field + 3; ++slot) {
        __pipeline_memcpy_async(&shared_.arrived(slot), cell + slot * layout_.fields.pitch,
                                kPackBytes);
      }
    }
    // Beyond the grid the fields must stay zero, so the memory that acts on them must be too.
    for_each_memory<kVariant>(
        layout_.source_of(2, z), ring, [&](Real* shared, std::int64_t offset) {
          if (grid.contains(z)) {
            __pipeline_memcpy_async(shared, states_.from + offset, kPackBytes);
          } else {
            V::splat(0).store(shared);
          }
        });
    for_each_pole_pack(poles_[0], ring, [&](Real* shared, std::int64_t offset) {
      __pipeline_memcpy_async(shared, plan_.side + offset, kPackBytes);
    });
    if (grid.contains(z + 1)) {
      if (kHasPoles)
        asm volatile("prefetch.global.L1 [%0];" ::"l"(plan_.pole_runs + run_at(z + 1)));
      __pipeline_memcpy_async(&shared_.note(kArrivedWord), word_at(z + 1), sizeof(RunWord));
    } else {
      shared_.note(kArrivedWord) = 0;
    }
    __pipeline_commit();
    prefetch_block(words_[0]);
  }

  CURLWAVE_DEVICE void prefetch_block(RunWord medium) const {
    if (medium < kMixedRun || medium >= kSiteRun) return;
    const MediaView<Real>& media = plan_.media[kE];
    const Real* const gains = media.block(medium) + cell_in_run(shared_.note(kX));
#pragma unroll
    for (int c = 0; c < 3; ++c)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(gains + c * kRunLength));
  }

  CURLWAVE_DEVICE void store(int z, const Vec3<V>& e, const Vec3<V>& h) const {
    Real* const cell = states_.to + offset_at(layout_.fields, z);
#pragma unroll
    for (int c = 0; c < 3; ++c) {
      write_out(e[c], cell + slot_of(kE, c) * layout_.fields.pitch);
      write_out(h[c], cell + slot_of(kH, c) * layout_.fields.pitch);
    }
  }

  /// Steps `field` by the curl of `other`, which is published as `entry`; `beside` is the
  /// neighbouring plane of `other`.
  template <Variant kVariant, Field kField, int t>
  CURLWAVE_DEVICE void step_field(Vec3<V>& field, const Vec3<V>& other, const Vec3<V>& beside,
                                  int entry, int z, int ring,
                                  const Vec3<V>* gains = nullptr) const {
    constexpr int kStride = Memory::kMemoryStride;
    Vec3<Transverse<V>> difference;
#pragma unroll
    for (int a = 0; a < 3; ++a) {
      difference[a] = differences<kField>(
          a, other, shared_.template neighbours<kField>(a, entry, other, beside));
      if (!absorbs(kVariant, a, z)) continue;
      absorb(shared_.template entry<kField>(a, z), shared_.memory(a, ring) + 2 * kField * kStride,
             kStride, difference[a]);
    }
    Vec3<V> scale;
#pragma unroll
    for (int a = 0; a < 3; ++a) {
      scale[a] = meets(kVariant, a) ? shared_.template entry<kField>(a, z).scale
                                    : V::splat(plan_.inner_scale[kField][a]);
    }
    Vec3<V> drive = curl(difference, scale);
    if constexpr (kHasPoles && kField == kE) step_poles(poles_[t + 1], ring, field, drive);
    const Place<kField> place{*this, z, gains};
    if constexpr (kVariant == Variant::kAnything) {
      advance_pack<kField>(plan_, words_[t + 1], place, first_step_ + t, field, drive);
    } else if constexpr (kField == kE) {
      advance_medium<kE>(plan_.media[kE], words_[t + 1], place, field, drive);
    } else {
      advance_bulk<kH>(plan_.media[kH].bulk[0], field, drive);  // every medium is alike
    }
  }

  /// Level t takes h at plane z and e at plane z + 1, and gives both at plane z, a step later.
  template <Variant kVariant, int t>
  CURLWAVE_DEVICE void step_levels(int z, int ring, const Vec3<V>& e_above, Vec3<V> h) {
    constexpr bool kIsLast = t + 1 == kLevels;
    if (t > 0 && (t >= levels_ || z < first_plane(t))) {
#pragma unroll
      for (int level = t; level < kLevels; ++level) meet_other_warps();
      return;
    }
    // A load of mixed gains takes about as long as a step of H, and starts that much earlier where
    // there are registers for it.
    constexpr bool kLoadsGainsEarly = kVariant == Variant::kInside;
    Vec3<V> gains{};
    if (kLoadsGainsEarly && words_[t + 1] >= plan_.media[kE].plain_words)
      gains = mixed_gains<V>(plan_.media[kE], words_[t + 1], shared_.note(kX));
    Vec3<V> e = shared_.published(t, e_y_[t]);
    step_field<kVariant, kH, t>(h, e, e_above, t, z, ring);
    // Two entries take turns to hold H, so one barrier a level is enough.
    constexpr int kEntryOfH = kLevels + t % 2;
    shared_.template publish<kH>(kEntryOfH, h);
    // Device memory is best dealt with while the warp would wait anyway.
    if (t == 0 && z + 1 < end()) fetch<kVariant>(z + 1, next_in_ring(ring));
    meet_other_warps();
    shared_.template publish<kE>(t, e_above);
    e_y_[t] = e_above[1];
    const Vec3<V> below = h_below_[t];
    step_field<kVariant, kE, t>(e, h, below, kEntryOfH, z, ring,
                                kLoadsGainsEarly ? &gains : nullptr);
    h_below_[t] = h;
    if (kIsLast && kLevels % 2 == 1) meet_other_warps();  // the next pass starts on this entry of H
    if constexpr (!kIsLast) {
      step_levels<kVariant, t + 1>(z - 1, behind_in_ring(ring, 1), e, below);
    } else if (owns_ && z >= planes_.begin) {
      store(z, e, h);
    }
  }

  const PlanView<Real>& plan_;
  const Layout& layout_;
  const StatePair<Real>& states_;
  int first_step_;
  Range planes_;
  Memory shared_;
  bool owns_;
  int levels_ = 1;  // that reach an owned cell from this warp's rows
  // What each level keeps from one plane to the next, besides Ex and Ez in shared memory.
  std::array<V, kLevels> e_y_{};
  std::array<Vec3<V>, kLevels> h_below_{};
  std::array<RunWord, kLevels + 1> words_{};  // the next plane's, then each level's
  std::array<PoleRun, kLevels + 1> poles_{};
};

}  // namespace curlwave::cuda
