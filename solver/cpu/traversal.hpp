#pragma once

// The two orders in which the CPU visits the rows of the grid.

#include "solver/cpu/kernels.hpp"

namespace curlwave::cpu {

template <class Real>
struct Traversal {
  const PlanView<Real>& plan;
  const Kernels<Real>& kernels;
  Real* state;
  int threads;

  /// One step: all of H, then all of E.
  void split(int step) const;

  /// Several steps for one trip through memory, in place.
  void blocked(int first_step, int steps) const;
};

/// The time block that suits a grid on the CPU.
int preferred_depth(const Grid& grid);

}  // namespace curlwave::cpu
