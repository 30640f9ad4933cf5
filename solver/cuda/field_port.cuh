#pragma once

// How a tile's planes of E and H travel between device memory and its threads. Each pass of the
// march calls, in order: take; after a barrier, fetch and send; before a barrier, make_room; put.

#include <cuda_pipeline.h>

#include "solver/cuda/kernels.hpp"
#include "solver/cuda/tile_memory.cuh"

namespace curlwave::cuda {

/// The buffer in which a plane arrives: for each field, [component][thread].
template <class Real>
class Arrivals {
 public:
  CURLWAVE_DEVICE explicit Arrivals(const Tile& tile)
      : component_bytes_(tile.threads(Pack<Real>::kLanes) * kPackBytes) {}

  CURLWAVE_DEVICE int start(int field) const {
    return kTileHeaderBytes + field * round_up(3 * component_bytes_, kCopyAlignment);
  }
  CURLWAVE_DEVICE int bytes() const { return kComponents * component_bytes_; }
  CURLWAVE_DEVICE Pack<Real>& own(int field, int c) const {
    return in_shared<Pack<Real>>(start(field) + c * component_bytes_ + threadIdx.x * kPackBytes);
  }
  CURLWAVE_DEVICE void read(Vec3<Pack<Real>>& e, Vec3<Pack<Real>>& h) const {
#pragma unroll
    for (int c = 0; c < 3; ++c) {
      e[c] = own(kE, c);
      h[c] = own(kH, c);
    }
  }

 private:
  int component_bytes_;
};

#if __CUDA_ARCH__ >= 900

/// Hopper's copy engine moves whole planes. Threads' own loads and stores would hold up their
/// accesses to shared memory, which wait in the same queue.
template <class Real>
class FieldPort {
  using V = Pack<Real>;
  static constexpr int kArrived = 0;  // where the barrier that counts arriving bytes lies

 public:
  CURLWAVE_DEVICE FieldPort(const Layout& layout, const Tile& tile,
                                       const TileStates<Real>& states, const TileMemory<Real>& shared)
      : tile_(tile), states_(states), shared_(shared), arrivals_(tile) {
    const int packs = tile.owned[0].size() / V::kLanes;
    departures_ = tile.departures_start(layout, sizeof(Real));
    departure_bytes_ = packs * tile.owned[1].size() * kPackBytes;
    shared.note(kDeparture) = departures_ + kPackBytes * ((shared.note(kY) - tile.owned[1].begin) * packs +
                                                 (shared.note(kX) - tile.owned[0].begin) / V::kLanes);
    if (threadIdx.x != 0) return;
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address(kArrived)) : "memory");
    for (const TensorMap* map : {load_map(), store_map()}) {
      asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(map) : "memory");
    }
    publish_to_copy_engine();
  }

  /// Starts to fetch H of plane z and E of the next. Planes beyond the grid arrive as zeros.
  CURLWAVE_DEVICE void fetch(int z) const {
    if (threadIdx.x != 0) return;
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address(kArrived)),
                 "r"(arrivals_.bytes())
                 : "memory");
#pragma unroll
    for (int field = 0; field < 2; ++field) {
      asm volatile(
          "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
          " [%0], [%1, {%2, %3, %4, %5}], [%6];" ::"r"(address(arrivals_.start(field))),
          "l"(load_map()), "r"(tile_.loaded[0].begin), "r"(tile_.loaded[1].begin), "r"(3 * field),
          "r"(field == kE ? z + 1 : z), "r"(address(kArrived))
          : "memory");
    }
  }

  /// `pass` counts the fetches before this one.
  CURLWAVE_DEVICE void take(int pass, Vec3<V>& e, Vec3<V>& h) const {
    for (int arrived = 0; arrived == 0;) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
          " selp.b32 %0, 1, 0, p; }"
          : "=r"(arrived)
          : "r"(address(kArrived)), "r"(pass & 1)
          : "memory");
    }
    arrivals_.read(e, h);
  }

  CURLWAVE_DEVICE void put(int, const Vec3<V>& e, const Vec3<V>& h) const {
 const int own = shared_.note(kDeparture);
#pragma unroll
    for (int c = 0; c < 3; ++c) {
      in_shared<V>(own + slot_of(kE, c) * departure_bytes_) = e[c];
      in_shared<V>(own + slot_of(kH, c) * departure_bytes_) = h[c];
    }
    publish_to_copy_engine();
  }

  /// Starts to write what was last put, as plane z.
  CURLWAVE_DEVICE void send(int z) const {
    if (threadIdx.x != 0) return;
    asm volatile(
        "cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, 0, %3}], [%4];"
        " cp.async.bulk.commit_group;" ::"l"(store_map()),
        "r"(tile_.owned[0].begin), "r"(tile_.owned[1].begin), "r"(z), "r"(address(departures_))
        : "memory");
  }

  CURLWAVE_DEVICE void make_room() const {
    if (threadIdx.x == 0) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  }

 private:
  CURLWAVE_DEVICE const TensorMap* load_map() const {
    return states_.from_maps + tile_.load_shape;
  }
  CURLWAVE_DEVICE const TensorMap* store_map() const {
    return states_.to_maps + tile_.store_shape;
  }
  CURLWAVE_DEVICE static unsigned address(int byte) {
    return static_cast<unsigned>(__cvta_generic_to_shared(&in_shared<char>(byte)));
  }
  CURLWAVE_DEVICE static void publish_to_copy_engine() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }

  const Tile& tile_;
  const TileStates<Real>& states_;
  TileMemory<Real> shared_;
  Arrivals<Real> arrivals_;
  // Finished planes wait in shared memory as [slot][owning thread].
  int departures_;
  int departure_bytes_;
};

#else

/// Before Hopper each thread moves its own packs. The march commits and awaits the copies.
template <class Real>
class FieldPort {
  using V = Pack<Real>;

 public:
  CURLWAVE_DEVICE FieldPort(const Layout& layout, const Tile& tile,
                                       const TileStates<Real>& states, const TileMemory<Real>& shared)
      : layout_(layout), states_(states), shared_(shared), arrivals_(tile) {}

  CURLWAVE_DEVICE void fetch(int z) const {
#pragma unroll
    for (int field = 0; field < 2; ++field) {
      const int plane = max(-layout_.halo[2], min(field == kE ? z + 1 : z,
                                                  layout_.extent[2] - 1 + layout_.halo[2]));
      const Real* const source = states_.from + layout_.fields.offset(shared_.note(kX), shared_.note(kY), plane);
#pragma unroll
      for (int c = 0; c < 3; ++c) {
        __pipeline_memcpy_async(&arrivals_.own(field, c),
                                source + (3 * field + c) * layout_.fields.pitch, kPackBytes);
      }
    }
  }

  CURLWAVE_DEVICE void take(int, Vec3<V>& e, Vec3<V>& h) const { arrivals_.read(e, h); }

  CURLWAVE_DEVICE void put(int z, const Vec3<V>& e, const Vec3<V>& h) const {
    Real* const target = states_.to + layout_.fields.offset(shared_.note(kX), shared_.note(kY), z);
#pragma unroll
    for (int c = 0; c < 3; ++c) {
      e[c].store(target + slot_of(kE, c) * layout_.fields.pitch);
      h[c].store(target + slot_of(kH, c) * layout_.fields.pitch);
    }
  }

  CURLWAVE_DEVICE void send(int) const {}
  CURLWAVE_DEVICE void make_room() const {}

 private:
  const Layout& layout_;
  const TileStates<Real>& states_;
  TileMemory<Real> shared_;
  Arrivals<Real> arrivals_;
};

#endif

}  // namespace curlwave::cuda
