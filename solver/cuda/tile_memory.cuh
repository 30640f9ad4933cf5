#pragma once

// One thread's view of a tile's shared memory, which `tiles.hpp` sizes.

#include "solver/plan/tiles.hpp"
#include "solver/step/pack.hpp"
#include "solver/step/pack_update.hpp"

namespace curlwave::cuda {

template <class Real>
class TileMemory {
  using V = Pack<Real>;
  static constexpr int kLanes = V::kLanes;

  /// The y and z components of the lane that the neighbour along x needs.
  struct alignas(2 * sizeof(Real)) Edge {
    Real y;
    Real z;
  };

  // A warp's records are interleaved, so that each of its accesses is to consecutive bytes. That
  // avoids bank conflicts, and lets a background copy move whole cache lines.
  template <class T>
  using PerThread = std::array<T, kWarp>;

  struct WarpExchange {
    std::array<PerThread<V>, kComponents> staged;
    std::array<PerThread<V>, kExchangeEntries> x;
    std::array<PerThread<V>, kExchangeEntries> z;
    std::array<PerThread<Edge>, kExchangeEntries> edge;
  };
  static_assert(sizeof(WarpExchange) == kWarp * exchange_record_bytes(sizeof(Real)));

  struct ColumnEntries {
    std::array<AxisEntry<V>, 2> by_field;
    V padding;
  };
  using RowEntries = std::array<AxisEntry<Real>, 2>;
  static_assert(sizeof(ColumnEntries) == kColumnEntryBytes);
  static_assert(sizeof(RowEntries) == row_entry_bytes(sizeof(Real)));

 public:
  /// How far apart the packs of one plane's CPML memory lie.
  static constexpr int kMemoryStride = kWarp * kLanes;

  /// Fills the tile's tables and clears its exchange. A barrier must follow.
  __device__ __forceinline__ TileMemory(const PlanView<Real>& plan, const Tile& tile, int column,
                                        int row) {
    const Layout& layout = plan.layout;
    const int thread = threadIdx.x;
    const int threads = tile.threads(kLanes);
    const int packs = tile.loaded[0].size() / kLanes;
    const int x = tile.loaded[0].begin + column * kLanes;
    const int y = tile.loaded[1].begin + row;

    // The record after the last thread's stays zero, so the tile's edge acts as a wall.
    own_ = pack_of(thread);
    own_edge_ = edge_of(thread);
    edge_beside_[kE] = edge_of(column > 0 ? thread - 1 : threads);
    edge_beside_[kH] = edge_of(column + 1 < packs ? thread + 1 : threads);
    row_beside_[kE] = pack_of(row > 0 ? thread - packs : threads);
    row_beside_[kH] = pack_of(thread + packs < threads ? thread + packs : threads);
    clear(thread);
    if (thread == 0) clear(threads);

    int next = tile.exchange_bytes(sizeof(Real));
    const int slab_packs = layout.cells_in_slabs(0, tile.loaded[0]) / kLanes;
    const Index3 rank{row * slab_packs + layout.cells_in_slabs(0, {tile.loaded[0].begin, x}) / kLanes,
                      layout.cells_in_slabs(1, {tile.loaded[1].begin, y}) * packs + column, thread};
#pragma unroll
    for (int a = 0, first = 0; a < 3; ++a) {
      const int count = tile.absorbing_threads(layout, a, kLanes);
      const bool inside = a == 2 ? count > 0 : layout.slab_side(a, a == 0 ? x : y) >= 0;
      memory_[a] = inside ? next + interleaved(first + rank[a], kMemoryRecordBytes, kPackBytes) : 0;
      first += count;
    }
    next += tile.memory_bytes(layout, kLanes);

    // Loads from device memory would queue behind the background copies, so the tables come here.
    entries_[0] = next + column * kColumnEntryBytes;
    next += packs * kColumnEntryBytes;
    entries_[1] = next + row * sizeof(RowEntries);
    next += tile.loaded[1].size() * sizeof(RowEntries);
    const Range planes = tile.tabled_planes();
    entries_[2] = next - planes.begin * static_cast<int>(sizeof(RowEntries));
    if (row == 0) {
      at<ColumnEntries>(entries_[0]).by_field = {axis_entry<kE, V>(plan, 0, x),
                                                 axis_entry<kH, V>(plan, 0, x)};
    }
    if (column == 0) at<RowEntries>(entries_[1]) = plan.along_yz[0][y];
    for (int z = planes.begin + thread; z < planes.end; z += threads) {
      at<RowEntries>(entries_[2] + z * sizeof(RowEntries)) = plan.along_yz[1][z];
    }
  }

  __device__ __forceinline__ V& staged(int slot) const { return exchange(own_).staged[slot][0]; }

  /// Offers a field to the neighbours: E to those before this thread, H to those after it.
  template <Field kField>
  __device__ __forceinline__ void publish(int entry, const Vec3<V>& field) const {
    constexpr int kLane = kField == kE ? 0 : kLanes - 1;
    exchange(own_).x[entry][0] = field[0];
    exchange(own_).z[entry][0] = field[2];
    edge(own_edge_, entry) = {field[1].lanes[kLane], field[2].lanes[kLane]};
  }

  /// What this thread published, given the one component that it did not.
  __device__ __forceinline__ Vec3<V> published(int entry, const V& y) const {
    return {exchange(own_).x[entry][0], y, exchange(own_).z[entry][0]};
  }

  /// The neighbours that drive `kField`, given the other field here and in the plane beside.
  template <Field kField>
  __device__ __forceinline__ Vec3<Transverse<V>> neighbours(int entry, const Vec3<V>& here,
                                                            const Vec3<V>& beside) const {
    constexpr int kShift = kNeighbourShift<kField>;
    const Edge outside = edge(edge_beside_[kField], entry);
    const WarpExchange& row = exchange(row_beside_[kField]);
    return {{{here[1].template shifted<kShift>(outside.y),
              here[2].template shifted<kShift>(outside.z)},
             {row.z[entry][0], row.x[entry][0]},
             {beside[0], beside[1]}}};
  }

  __device__ __forceinline__ bool has_memory(int axis) const { return memory_[axis] != 0; }

  /// The CPML memory of the plane that holds place `ring`.
  __device__ __forceinline__ Real* memory(int axis, int ring) const {
    return &at<Real>(memory_[axis] + ring * kMemoryComponents * kWarp * kPackBytes);
  }

  template <Field kField>
  __device__ __forceinline__ AxisEntry<V> entry(int axis, int z) const {
    if (axis == 0) return at<ColumnEntries>(entries_[0]).by_field[kField];
    return splat<V>(at<RowEntries>(entries_[axis] + (axis == 2 ? z : 0) * sizeof(RowEntries))[kField]);
  }

 private:
  template <class T>
  __device__ __forceinline__ static T& at(int byte) {
    extern __shared__ __align__(kPackBytes) char shared[];
    return *reinterpret_cast<T*>(shared + byte);
  }

  __device__ __forceinline__ static int interleaved(int thread, int record_bytes, int item_bytes) {
    return thread / kWarp * kWarp * record_bytes + thread % kWarp * item_bytes;
  }
  __device__ __forceinline__ static int pack_of(int thread) {
    return interleaved(thread, sizeof(WarpExchange) / kWarp, sizeof(V));
  }
  __device__ __forceinline__ static int edge_of(int thread) {
    return interleaved(thread, sizeof(WarpExchange) / kWarp, sizeof(Edge)) +
           offsetof(WarpExchange, edge);
  }

  /// A warp's exchange, shifted so that one thread's packs come first.
  __device__ __forceinline__ static WarpExchange& exchange(int pack) {
    return at<WarpExchange>(pack);
  }
  __device__ __forceinline__ static Edge& edge(int first, int entry) {
    return at<Edge>(first + entry * sizeof(PerThread<Edge>));
  }

  __device__ __forceinline__ static void clear(int thread) {
#pragma unroll
    for (int entry = 0; entry < kExchangeEntries; ++entry) {
      exchange(pack_of(thread)).x[entry][0] = exchange(pack_of(thread)).z[entry][0] = V::splat(0);
      edge(edge_of(thread), entry) = {};
    }
  }

  // Byte offsets.
  int own_;
  int own_edge_;
  std::array<int, 2> edge_beside_;  // by the field that the neighbour drives
  std::array<int, 2> row_beside_;
  Index3 memory_;
  Index3 entries_;
};

}  // namespace curlwave::cuda
