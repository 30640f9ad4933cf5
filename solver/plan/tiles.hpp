#pragma once

// Cuts the grid into tiles for the time-blocked GPU kernel. A tile owns a box of cells, and also
// steps a halo around it, as deep as the time block, whose results it throws away.

#include <algorithm>
#include <vector>

#include "solver/plan/layout.hpp"

namespace curlwave {

inline constexpr int kDeepestTileBlock = 4;
/// The time blocks that kernels exist for. Fewer steps than the deepest are made up of the others.
inline constexpr std::array kTileDepths{kDeepestTileBlock, 2, 1};
/// The deepest of those that takes no more than `steps`.
constexpr int tile_depth_within(int steps) {
  return *std::find_if(kTileDepths.begin(), kTileDepths.end(), [&](int d) { return d <= steps; });
}
inline constexpr int kTileThreads = 384;  // the most that leave each 168 registers
/// Deeper tiles would hold so many planes of poles that they were mostly halo.
inline constexpr int kPoleTileDepth = 2;
inline constexpr int kPackBytes = 16;

inline constexpr int kWarp = 32;

// A tile's shared memory holds the following, in order.

/// For each thread: its next plane, what its neighbours read of E at each level and of H, and a few
/// notes.
constexpr int exchange_entries(int levels) { return levels + 2; }
constexpr int exchange_record_bytes(int levels, int real_bytes) {
  return exchange_entries(levels) * (2 * kPackBytes + 2 * real_bytes) +
         (kComponents + 1) * kPackBytes;
}

/// For each thread and PML that it meets: the memory of each level's plane, and of the next plane.
constexpr int held_planes(int levels) { return levels + 1; }
constexpr int memory_record_bytes(int levels) {
  return held_planes(levels) * kMemoryComponents * kPackBytes;
}

/// For each thread, if the tile steps poles: their state in the same planes.
constexpr int pole_record_bytes(int levels, int blocks) {
  return held_planes(levels) * 3 * blocks * kPackBytes;
}

/// The axis tables: for each column, padded against bank conflicts, and for each row and plane.
inline constexpr int kColumnEntryBytes = 7 * kPackBytes;
constexpr int row_entry_bytes(int real_bytes) { return 8 * real_bytes; }

struct Tile {
  Region owned;
  Region loaded;        // with the halo
  int depth = 0;        // the most steps that it can take
  int pole_blocks = 0;  // that it has room for

  CURLWAVE_HD int threads(int lanes) const { return loaded[0].size() / lanes * loaded[1].size(); }

  /// A march starts a plane before its halo.
  Region cells_read() const { return {loaded[0], loaded[1], {loaded[2].begin - 1, loaded[2].end}}; }

  /// Whether it reads ghosts that another rank fills.
  bool meets_cut(const Layout& layout) const {
    const Range real = layout.real_cells(2);
    const Range read = cells_read()[2];
    return (layout.is_cut[0] && read.begin < real.begin) ||
           (layout.is_cut[1] && read.end > real.end);
  }

  /// How many of the tile's threads meet the PML of an axis, in whole pairs.
  CURLWAVE_HD int absorbing_threads(const Layout& layout, int axis, int lanes) const {
    const int cells = layout.cells_in_slabs(axis, loaded[axis]);
    if (axis == 2) return cells > 0 ? threads(lanes) : 0;
    return round_up(cells * loaded[1 - axis].size() / lanes, 2);
  }

  CURLWAVE_HD int memory_records(const Layout& layout, int lanes) const {
    return absorbing_threads(layout, 0, lanes) + absorbing_threads(layout, 1, lanes) +
           absorbing_threads(layout, 2, lanes);
  }

  CURLWAVE_HD int memory_start(int levels, int real_bytes) const {
    return round_up(threads(kPackBytes / real_bytes) + 1, kWarp) *
           exchange_record_bytes(levels, real_bytes);
  }
  CURLWAVE_HD int poles_start(const Layout& layout, int levels, int real_bytes) const {
    return memory_start(levels, real_bytes) +
           round_up(memory_records(layout, kPackBytes / real_bytes), kWarp) *
               memory_record_bytes(levels);
  }
  CURLWAVE_HD int tables_start(const Layout& layout, int levels, int real_bytes) const {
    return poles_start(layout, levels, real_bytes) +
           round_up(threads(kPackBytes / real_bytes), kWarp) *
               pole_record_bytes(levels, pole_blocks);
  }
  CURLWAVE_HD Range tabled_planes() const {
    return {loaded[2].begin - kDeepestTileBlock, owned[2].end + kDeepestTileBlock};
  }
};

struct TileLimits {
  int multiprocessors = 1;
  int shared_bytes = 0;  // a block
  int real_bytes = 4;
  int depth = kDeepestTileBlock;
  bool trips_overlap = true;  // or else each must end before the next starts
  int pole_blocks = 0;
};

int shared_bytes_of(const Tile& tile, const Layout& layout, int real_bytes);

/// Tiles that own each real cell once, in the order to start them; none if the limits leave no
/// room.
std::vector<Tile> plan_tiles(const Layout& layout, const TileLimits& limits);

}  // namespace curlwave
