#pragma once

#include "solver/plan/tiles.hpp"

namespace curlwave {

/// Which thread takes each pack of a tile's cross-section, in `rows` of its rows.
///
/// The columns in the PML along x come first, so that a few warps do all its work, and the others
/// none. Each pair of threads takes one sector of the cache, or a background copy would read every
/// sector twice. So halos of half a sector pair up, and a lone one outside the PML comes last.
class Seating {
 public:
  CURLWAVE_HD Seating(const Layout& layout, const Tile& tile, int lanes)
      : columns_(tile.loaded[0].size() / lanes) {
    const Range xs = tile.loaded[0];
    const int sector = 2 * lanes;
    const auto& [low, high] = layout.slabs[0];
    const Range inner{round_up(low.cells[0].end, sector),
                      high.cells[0].size() > 0 ? high.cells[0].begin / sector * sector : xs.end};
    const bool starts_midway = xs.begin % sector != 0;
    const int lone = inner.contains(starts_midway ? xs.begin : xs.end - 1) ? columns_ % 2 : 0;
    paired_ = Range{0, columns_ - lone}.shifted(starts_midway ? lone : 0);
    const Range cells = Range{paired_.begin * lanes, paired_.end * lanes}.shifted(xs.begin);
    outer_ = paired_.size() - cells.overlap(inner) / lanes;
    turn_ = outer_ > 0 ? cells.overlap({inner.end, xs.end}) / lanes : cells.begin / lanes % 2;
  }

  /// Beyond the tile, the number after the last thread's.
  CURLWAVE_HD int thread_at(int column, int row, int rows) const {
    if (column < 0 || column >= columns_ || row < 0 || row >= rows) return columns_ * rows;
    const int all = paired_.size();
    if (!paired_.contains(column)) return all * rows + row;
    const int turned = (column - paired_.begin + turn_) % all;
    return turned < outer_ ? row * outer_ + turned
                           : outer_ * rows + row * (all - outer_) + turned - outer_;
  }

  /// Its column and row.
  CURLWAVE_HD std::array<int, 2> seat_of(int thread, int rows) const {
    const int all = paired_.size();
    if (thread >= all * rows) return {paired_.begin > 0 ? 0 : all, thread - all * rows};
    const bool is_outer = thread < outer_ * rows;
    const int width = is_outer ? outer_ : all - outer_;
    const int index = is_outer ? thread : thread - outer_ * rows;
    const int turned = (is_outer ? 0 : outer_) + index % width;
    return {paired_.begin + (turned + all - turn_) % all, index / width};
  }

 private:
  int columns_;
  Range paired_;
  int outer_;  // how many columns come first
  int turn_;   // how many columns from the high end lead a row
};

}  // namespace curlwave
