#pragma once

// The two orders in which the CPU visits the rows of the grid.

#include <span>

#include "solver/cpu/kernels.hpp"

namespace curlwave::cpu {

template <class Real>
struct Traversal {
  const PlanView<Real>& plan;
  const Kernels<Real>& kernels;
  std::span<const GhostRegion> ghosts;
  std::span<const SideCopy> side_ghosts;
  Real* state;
  int threads;

  /// Each step is all of H, then all of E.
  void split(int steps) const;

  /// `depth` steps for each trip through memory, in place. Threads take bands in a pipeline.
  void blocked(int steps, Blocking blocking) const;
  void settle_interfaces() const;

  void accumulate(std::span<const Gauge> gauges, std::span<const Real> phases) const;
  void refresh_ghosts() const;
};

/// The time block that suits a grid on the CPU.
int preferred_depth(const Grid& grid, int reach, int ranks);

}  // namespace curlwave::cpu
