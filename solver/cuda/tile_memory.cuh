#pragma once

// One thread's view of a tile's shared memory, which `tiles.hpp` sizes.

#include "solver/plan/seating.hpp"
#include "solver/step/pack.hpp"
#include "solver/step/pack_update.hpp"

namespace curlwave::cuda {

template <class T>
CURLWAVE_DEVICE T& in_shared(int byte) {
  extern __shared__ __align__(kPackBytes) char shared[];
  return *reinterpret_cast<T*>(shared + byte);
}

/// What a thread seldom needs, and so keeps out of its registers.
enum Note { kX, kY, kArrivedWord, kLeanestVariant };

template <class Real, int kLevels>
class TileMemory {
  using V = Pack<Real>;
  static constexpr int kLanes = V::kLanes;
  static constexpr int kExchangeEntries = exchange_entries(kLevels);
  static constexpr int kPlanes = held_planes(kLevels);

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
    std::array<PerThread<V>, kComponents> arrived;
    std::array<PerThread<V>, kExchangeEntries> x;
    std::array<PerThread<V>, kExchangeEntries> z;
    std::array<PerThread<Edge>, kExchangeEntries> edge;
    std::array<PerThread<int>, kPackBytes / sizeof(int)> notes;
  };
  static constexpr int kRecordBytes = exchange_record_bytes(kLevels, sizeof(Real));
  static_assert(sizeof(WarpExchange) == kWarp * kRecordBytes);

  struct ColumnEntries {
    std::array<AxisEntry<V>, 2> by_field;
    V padding;
  };
  using RowEntries = std::array<AxisEntry<Real>, 2>;
  static_assert(sizeof(ColumnEntries) == kColumnEntryBytes);
  static_assert(sizeof(RowEntries) == row_entry_bytes(sizeof(Real)));

 public:
  /// How far apart the packs of one plane's CPML memory or poles lie.
  static constexpr int kMemoryStride = kWarp * kLanes;

  /// Fills the tile's tables and clears its exchange. A barrier must follow.
  CURLWAVE_DEVICE TileMemory(const PlanView<Real>& plan, const Tile& tile) {
    const Layout& layout = plan.layout;
    const int thread = threadIdx.x;
    const Seating seating(layout, tile, kLanes);
    const int rows = tile.loaded[1].size();
    const auto [column, row] = seating.seat_of(thread, rows);
    const int threads = tile.threads(kLanes);
    const int packs = tile.loaded[0].size() / kLanes;
    const int x = tile.loaded[0].begin + column * kLanes;
    const int y = tile.loaded[1].begin + row;

    // The record after the last thread's stays zero, so the tile's edge acts as a wall.
    const auto pack_of = [&](int t) { return interleaved(t, kRecordBytes, sizeof(V)); };
    const auto edge_of = [&](int t) {
      return interleaved(t, kRecordBytes, sizeof(Edge)) + int{offsetof(WarpExchange, edge)};
    };
    own_ = pack_of(thread);
    own_edge_ = edge_of(thread);
    notes_ = interleaved(thread, kRecordBytes, sizeof(int)) + offsetof(WarpExchange, notes);
    note(kX) = x;
    note(kY) = y;
    edge_beside_[kE] = edge_of(seating.thread_at(column - 1, row, rows));
    edge_beside_[kH] = edge_of(seating.thread_at(column + 1, row, rows));
    row_beside_[kE] = pack_of(seating.thread_at(column, row - 1, rows));
    row_beside_[kH] = pack_of(seating.thread_at(column, row + 1, rows));
    clear(own_, own_edge_);
    if (thread == 0) clear(pack_of(threads), edge_of(threads));

    int next = tile.memory_start(kLevels, sizeof(Real));
    const int slab_packs = layout.cells_in_slabs(0, tile.loaded[0]) / kLanes;
    const Index3 rank{
        row * slab_packs + layout.cells_in_slabs(0, {tile.loaded[0].begin, x}) / kLanes,
        seating.thread_at(column, layout.cells_in_slabs(1, {tile.loaded[1].begin, y}),
                          layout.cells_in_slabs(1, tile.loaded[1])),
        thread};
#pragma unroll
    for (int a = 0, first = 0; a < 3; ++a) {
      const int count = tile.absorbing_threads(layout, a, kLanes);
      const bool inside = a == 2 ? count > 0 : layout.slab_side(a, a == 0 ? x : y) >= 0;
      memory_[a] =
          inside ? next + interleaved(first + rank[a], memory_record_bytes(kLevels), kPackBytes)
                 : 0;
      first += count;
      // Deep levels start on planes that were never fetched.
      for (int i = 0; inside && i < kPlanes * kMemoryComponents; ++i) {
        V::splat(0).store(memory(a, 0) + i * kMemoryStride);
      }
    }
    poles_ = tile.poles_start(layout, kLevels, sizeof(Real)) +
             interleaved(thread, pole_record_bytes(kLevels, tile.pole_blocks), kPackBytes);
    pole_plane_bytes_ = kWarp * pole_record_bytes(kLevels, tile.pole_blocks) / kPlanes;
    next = tile.tables_start(layout, kLevels, sizeof(Real));

    entries_[0] = next + column * kColumnEntryBytes;
    next += packs * kColumnEntryBytes;
    entries_[1] = next + row * sizeof(RowEntries);
    next += tile.loaded[1].size() * sizeof(RowEntries);
    const Range planes = tile.tabled_planes();
    entries_[2] = next - planes.begin * static_cast<int>(sizeof(RowEntries));
    if (row == 0) {
      in_shared<ColumnEntries>(entries_[0]).by_field = {axis_entry<kE, V>(plan, 0, x),
                                                        axis_entry<kH, V>(plan, 0, x)};
    }
    if (column == 0) in_shared<RowEntries>(entries_[1]) = plan.along_yz[0][y];
    for (int z = planes.begin + thread; z < planes.end; z += threads) {
      in_shared<RowEntries>(entries_[2] + z * sizeof(RowEntries)) = plan.along_yz[1][z];
    }
  }

  CURLWAVE_DEVICE int& note(Note which) const {
    return in_shared<int>(notes_ + which * sizeof(PerThread<int>));
  }

  CURLWAVE_DEVICE V& arrived(int slot) const { return exchange(own_).arrived[slot][0]; }

  /// Offers a field to the neighbours: E to those before this thread, H to those after it.
  template <Field kField>
  CURLWAVE_DEVICE void publish(int entry, const Vec3<V>& field) const {
    constexpr int kLane = kField == kE ? 0 : kLanes - 1;
    exchange(own_).x[entry][0] = field[0];
    exchange(own_).z[entry][0] = field[2];
    edge(own_edge_, entry) = {field[1].lanes[kLane], field[2].lanes[kLane]};
  }

  /// What this thread published, given the one component that it did not.
  CURLWAVE_DEVICE Vec3<V> published(int entry, const V& y) const {
    return {exchange(own_).x[entry][0], y, exchange(own_).z[entry][0]};
  }

  /// The neighbours that drive `kField`, given the other field here and in the plane beside.
  template <Field kField>
  CURLWAVE_DEVICE Transverse<V> neighbours(int axis, int entry, const Vec3<V>& here,
                                           const Vec3<V>& beside) const {
    constexpr int kShift = kNeighbourShift<kField>;
    if (axis == 0) {
      const Edge outside = edge(edge_beside_[kField], entry);
      return {here[1].template shifted<kShift>(outside.y),
              here[2].template shifted<kShift>(outside.z)};
    }
    const WarpExchange& row = exchange(row_beside_[kField]);
    if (axis == 1) return {row.z[entry][0], row.x[entry][0]};
    return {beside[0], beside[1]};
  }

  CURLWAVE_DEVICE bool has_memory(int axis) const { return memory_[axis] != 0; }

  /// The CPML memory of the plane that holds place `ring`.
  CURLWAVE_DEVICE Real* memory(int axis, int ring) const {
    return &in_shared<Real>(memory_[axis] + ring * kMemoryComponents * kWarp * kPackBytes);
  }

  /// The same for the poles' state.
  CURLWAVE_DEVICE Real* poles(int ring) const {
    return &in_shared<Real>(poles_ + ring * pole_plane_bytes_);
  }

  template <Field kField>
  CURLWAVE_DEVICE AxisEntry<V> entry(int axis, int z) const {
    if (axis == 0) return in_shared<ColumnEntries>(entries_[0]).by_field[kField];
    return splat<V>(
        in_shared<RowEntries>(entries_[axis] + (axis == 2 ? z : 0) * sizeof(RowEntries))[kField]);
  }

 private:
  CURLWAVE_DEVICE static int interleaved(int thread, int record_bytes, int item_bytes) {
    return thread / kWarp * kWarp * record_bytes + thread % kWarp * item_bytes;
  }

  /// A warp's exchange, shifted so that one thread's packs come first.
  CURLWAVE_DEVICE static WarpExchange& exchange(int pack) { return in_shared<WarpExchange>(pack); }
  CURLWAVE_DEVICE static Edge& edge(int first, int entry) {
    return in_shared<Edge>(first + entry * sizeof(PerThread<Edge>));
  }

  CURLWAVE_DEVICE static void clear(int pack, int first_edge) {
#pragma unroll
    for (int entry = 0; entry < kExchangeEntries; ++entry) {
      exchange(pack).x[entry][0] = exchange(pack).z[entry][0] = V::splat(0);
      edge(first_edge, entry) = {};
    }
  }

  // Byte offsets.
  int own_;
  int own_edge_;
  int notes_;
  std::array<int, 2> edge_beside_;  // by the field that the neighbour drives
  std::array<int, 2> row_beside_;
  Index3 memory_;
  Index3 entries_;
  int poles_;
  int pole_plane_bytes_;
};

}  // namespace curlwave::cuda
