#pragma once

// Applies the plan's tables to one pack of cells, wherever a schedule keeps its values.
// `x` is the pack's first cell, and `step` counts from the start of the chunk.

#include "solver/physics/yee.hpp"
#include "solver/plan/tables.hpp"

namespace curlwave {

template <class V, class Real>
CURLWAVE_HD AxisEntry<V> splat(const AxisEntry<Real>& entry) {
  return {V::splat(entry.scale), V::splat(entry.decay), V::splat(entry.feed)};
}

/// For the pack at `x`, from the arrays along x or from the one entry of a row or plane.
template <class V, class T>
CURLWAVE_HD AxisEntry<V> entry_at(const AxisEntry<T>& entry, [[maybe_unused]] std::int64_t x) {
  if constexpr (std::is_pointer_v<T>) {
    return {V::load(entry.scale + x), V::load(entry.decay + x), V::load(entry.feed + x)};
  } else {
    return splat<V>(entry);
  }
}

template <Field kField, class V, class Real>
CURLWAVE_HD AxisEntry<V> axis_entry(const PlanView<Real>& plan, int axis, int position) {
  if (axis == 0) return entry_at<V>(plan.along_x[kField], position);
  return splat<V>(plan.along_yz[axis - 1][position][kField]);
}

/// Stretches the differences along one axis. The two packs of CPML memory lie `stride` apart.
template <class V, class Real>
CURLWAVE_HD void absorb(const AxisEntry<V>& entry, Real* memory, int stride,
                        Transverse<V>& difference) {
  CURLWAVE_UNROLL
  for (int m = 0; m < 2; ++m) {
    V past = V::load(memory + m * stride);
    difference[m] = stretch(difference[m], past, entry.decay, entry.feed);
    past.store(memory + m * stride);
  }
}

template <Field kField, class V, class Real>
CURLWAVE_HD void advance_bulk(Response<Real> bulk, Vec3<V>& field, const Vec3<V>& curl) {
  CURLWAVE_UNROLL
  for (int c = 0; c < 3; ++c) {
    field[c] = kField == kE ? advance(field[c], curl[c], V::splat(bulk.keep), V::splat(bulk.gain))
                            : advance_lossless(field[c], curl[c], V::splat(bulk.gain));
  }
}

template <class V, class Real>
CURLWAVE_HD Vec3<V> mixed_gains(const MediaView<Real>& media, RunWord medium, int x) {
  const Real* const first = media.block(medium) + cell_in_run(x);
  return {V::load(first), V::load(first + kRunLength), V::load(first + 2 * kRunLength)};
}

template <class V, class Real, class Place>
CURLWAVE_HD void advance_mixed(const MediaView<Real>& media, RunWord medium, int x,
                               const Place& place, Vec3<V>& field, const Vec3<V>& curl) {
  if (Place::kMayBeLossy && media.lossy) {
    const Real* const keep = media.block(medium) + kGainsPerBlock + cell_in_run(x);
    CURLWAVE_UNROLL
    for (int c = 0; c < 3; ++c) field[c] = V::load(keep + c * kRunLength) * field[c];
  }
  const Vec3<V> gain = place.gains(media, medium);
  CURLWAVE_UNROLL
  for (int c = 0; c < 3; ++c) field[c] = advance_lossless(field[c], curl[c], gain[c]);
}

template <Field kField, class V, class Real, class Place>
CURLWAVE_HD void advance_medium(const MediaView<Real>& media, RunWord medium, const Place& place,
                                Vec3<V>& field, const Vec3<V>& curl) {
  if (medium < media.plain_words) [[likely]] {
    advance_bulk<kField>(media.bulk[medium % kBulkMedia], field, curl);
  } else {
    advance_mixed(media, medium, place.x(), place, field, curl);
  }
}

template <class V, class Real>
CURLWAVE_HD void inject(const PlanView<Real>& plan, Range injections, int x, int step,
                        Vec3<V>& field) {
  CURLWAVE_NO_UNROLL
  for (int i = injections.begin; i < injections.end; ++i) {
    const Injection<Real> current = plan.injections[i];
    const V signal = V::splat(plan.signals[step * plan.signal_count + current.signal]);
    const int lane = current.cell - cell_in_run(x);
    CURLWAVE_UNROLL
    for (int c = 0; c < 3; ++c) {
      const V weight = V::one_hot(c == current.component ? lane : -1, current.weight);
      field[c] = mul_add(weight, signal, field[c]);
    }
  }
}

/// Records the tapped cells of a pack in a site run, at the end of a step.
template <class V, class Real>
CURLWAVE_HD void record_taps(const PlanView<Real>& plan, RunWord word, int x, unsigned chosen_lanes,
                             int step, Field field, const Vec3<V>& values) {
  const RunSites& sites = plan.sites[word & kRunNumber];
  const std::uint32_t tapped = sites.tapped_cells;
  const int first_cell = cell_in_run(x);
  int tap = step * plan.tap_count + tap_at(sites, first_cell);
  alignas(V) Vec3<std::array<Real, V::kLanes>> lanes;
  CURLWAVE_UNROLL
  for (int c = 0; c < 3; ++c) values[c].store(lanes[c].data());
  CURLWAVE_UNROLL
  for (int i = 0; i < V::kLanes; ++i) {
    if ((tapped >> (first_cell + i) & 1) == 0) continue;
    Real* const to = plan.taps + tap++ * kComponents + slot_of(field, 0);
    if ((chosen_lanes >> i & 1) == 0) continue;
    CURLWAVE_UNROLL
    for (int c = 0; c < 3; ++c) to[c] = lanes[c][i];
  }
}

/// Takes a pack of one field a step forward, given the curl of the other. `place` answers what few
/// packs need to ask: `kMayBeLossy`; `x()`; `gains(media, medium)` of a mixed run; and
/// `original_lanes()`, a bit for each cell of which this copy is the one that probes read.
template <Field kField, class V, class Real, class Place>
CURLWAVE_HD void advance_pack(const PlanView<Real>& plan, RunWord word, const Place& place,
                              int step, Vec3<V>& field, const Vec3<V>& curl) {
  const MediaView<Real>& media = plan.media[kField];
  if (word < media.plain_words) [[likely]] {
    return advance_bulk<kField>(media.bulk[word % kBulkMedia], field, curl);
  }
  advance_medium<kField>(media, medium_of(word, plan.sites), place, field, curl);
  if ((word & kSiteRun) == 0) return;
  const int x = place.x();
  inject(plan, plan.sites[word & kRunNumber].injections[kField], x, step, field);
  if (const unsigned lanes = place.original_lanes(); lanes != 0)
    record_taps(plan, word, x, lanes, step, kField, field);
}

}  // namespace curlwave
