#pragma once

#include <hwy/highway.h>

#include <utility>

#include "solver/base/types.hpp"

namespace curlwave::cpu {
// The type differs with the instruction set, so it must not be shared between translation units.
namespace {  // NOLINT(google-build-namespaces)

namespace hn = hwy::HWY_NAMESPACE;
static_assert(HWY_TARGET <= HWY_AVX2, "earlier instruction sets do not fuse MulAdd");

/// A Pack as wide as the instruction set that this file is compiled for.
template <class T>
struct SimdPack {
  using Real = T;
  using Tag = hn::ScalableTag<Real>;
  static constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag{}));

  hn::Vec<Tag> lanes;

  CURLWAVE_HD static SimdPack splat(Real value) { return {hn::Set(Tag{}, value)}; }
  CURLWAVE_HD static SimdPack one_hot(int lane, Real value) {
    const auto chosen = hn::Eq(hn::Iota(Tag{}, 0), splat(static_cast<Real>(lane)).lanes);
    return {hn::IfThenElseZero(chosen, splat(value).lanes)};
  }
  CURLWAVE_HD static SimdPack load(const Real* from) { return {hn::Load(Tag{}, from)}; }
  CURLWAVE_HD void store(Real* to) const { hn::Store(lanes, Tag{}, to); }
  template <int kShift>
  CURLWAVE_HD static SimdPack load_shifted(const Real* from) {
    return {hn::LoadU(Tag{}, from + kShift)};
  }
  CURLWAVE_HD SimdPack after(SimdPack before) const {
    return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
      return SimdPack{
          {__builtin_shufflevector(before.lanes.raw, lanes.raw, (kLanes - 1 + kLane)...)}};
    }
    (std::make_integer_sequence<int, kLanes>{});
  }

  CURLWAVE_HD friend SimdPack operator+(SimdPack a, SimdPack b) { return {a.lanes + b.lanes}; }
  CURLWAVE_HD friend SimdPack operator-(SimdPack a, SimdPack b) { return {a.lanes - b.lanes}; }
  CURLWAVE_HD friend SimdPack operator*(SimdPack a, SimdPack b) { return {a.lanes * b.lanes}; }
  CURLWAVE_HD friend SimdPack mul_add(SimdPack a, SimdPack b, SimdPack c) {
    return {hn::MulAdd(a.lanes, b.lanes, c.lanes)};
  }
  CURLWAVE_HD friend SimdPack mul_sub(SimdPack a, SimdPack b, SimdPack c) {
    return {hn::MulSub(a.lanes, b.lanes, c.lanes)};
  }
};

}  // namespace
}  // namespace curlwave::cpu
