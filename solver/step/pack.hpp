#pragma once

#include <cmath>

#include "solver/base/types.hpp"

namespace curlwave {

/// Sixteen bytes of neighbouring cells along x: what one GPU thread steps, and a CPU without AVX2.
template <class T>
struct alignas(16) Pack {
  using Real = T;
  static constexpr int kLanes = 16 / sizeof(Real);

  std::array<Real, kLanes> lanes;

  template <class LaneValue>
  CURLWAVE_HD static Pack generate(LaneValue value) {
    Pack pack;
    CURLWAVE_UNROLL
    for (int i = 0; i < kLanes; ++i) pack.lanes[i] = value(i);
    return pack;
  }

  CURLWAVE_HD static Pack splat(Real value) {
    return generate([&](int) { return value; });
  }
  /// `value` in one lane, if there is such a lane, and zero in the rest.
  CURLWAVE_HD static Pack one_hot(int lane, Real value) {
    return generate([&](int i) { return i == lane ? value : Real{0}; });
  }
  CURLWAVE_HD static Pack load(const Real* from) { return *reinterpret_cast<const Pack*>(from); }
  CURLWAVE_HD void store(Real* to) const { *reinterpret_cast<Pack*>(to) = *this; }

  /// Each lane's neighbour at x + kShift, given the one that lies outside the pack.
  template <int kShift>
  CURLWAVE_HD Pack shifted(Real outside) const {
    return generate([&](int i) {
      return i + kShift < 0 || i + kShift >= kLanes ? outside : lanes[wrap(i + kShift, kLanes)];
    });
  }
  /// Each lane's neighbour at x - 1, given the pack before this one.
  CURLWAVE_HD Pack after(const Pack& before) const { return shifted<-1>(before.lanes.back()); }
  template <int kShift>
  CURLWAVE_HD static Pack load_shifted(const Real* from) {
    return load(from).template shifted<kShift>(from[kShift > 0 ? kLanes : -1]);
  }

  CURLWAVE_HD friend Pack operator+(const Pack& a, const Pack& b) {
    return generate([&](int i) { return a.lanes[i] + b.lanes[i]; });
  }
  CURLWAVE_HD friend Pack operator-(const Pack& a, const Pack& b) {
    return generate([&](int i) { return a.lanes[i] - b.lanes[i]; });
  }
  CURLWAVE_HD friend Pack operator*(const Pack& a, const Pack& b) {
    return generate([&](int i) { return a.lanes[i] * b.lanes[i]; });
  }
  CURLWAVE_HD friend Pack mul_add(const Pack& a, const Pack& b, const Pack& c) {
    return generate([&](int i) { return std::fma(a.lanes[i], b.lanes[i], c.lanes[i]); });
  }
  CURLWAVE_HD friend Pack mul_sub(const Pack& a, const Pack& b, const Pack& c) {
    return generate([&](int i) { return std::fma(a.lanes[i], b.lanes[i], -c.lanes[i]); });
  }
};

}  // namespace curlwave
