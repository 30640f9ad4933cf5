#pragma once

// The order of the CPU's blocked schedule.
//
// A row can take a step once the rows below it in y and z have taken that step, and those above it
// the one before. So each level of a block lags a row and a plane behind the last, and in these
// skewed coordinates any box needs only the boxes below it. Coupled nodes settle a row and a plane
// behind their own step, which doubles both lags.

#include "solver/cpu/kernels.hpp"

namespace curlwave::cpu {

/// Bands of rows, which stay in the last cache, sweep along z in strides of a few planes. Each
/// stride is taken in boxes that stay in the core's own cache.
template <class Real>
class Sweep {
 public:
  Sweep(const PlanView<Real>& plan, const Kernels<Real>& kernels, Real* state, Blocking blocking,
        int threads);

  int bands() const { return bands_; }
  int strides(int levels) const { return divide_up(planes_of(levels), stride_planes_); }

  /// The highest band that must end a block before this one starts the next.
  int last_band_met_by(int band) const;

  /// The band below must have taken this stride. The block's steps are its levels.
  void take(int band, int stride, Range steps) const;

 private:
  int planes_of(int levels) const { return plan_.layout.extent[2] + levels * reach_ - 1; }
  int first_row(int band) const;
  void take_level(Range rows, int plane, int level, Range steps) const;

  const PlanView<Real>& plan_;
  const Kernels<Real>& kernels_;
  Real* state_;
  int reach_;
  int lag_;  // of a whole block
  int bands_;
  int box_rows_;
  int stride_planes_;
};

}  // namespace curlwave::cpu
