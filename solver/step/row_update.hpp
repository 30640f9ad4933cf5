#pragma once

#include "solver/step/pack_update.hpp"
#include "solver/step/pole_update.hpp"

namespace curlwave {

/// One row's share of the PML along an axis, for one field.
template <int kAxis, class V>
struct RowLayer {
  using Real = typename V::Real;

  Real* memory;
  int pitch;
  AxisEntry<std::conditional_t<kAxis == 0, const Real*, Real>> entry;

  CURLWAVE_HD void absorb_at(std::int64_t x, Vec3<Transverse<V>>& difference) const {
    absorb(entry_at<V>(entry, x), memory + x, pitch, difference[kAxis]);
  }
};

/// Steps one field along a row of cells, in place. Beyond a wall it reads the halo's zeros.
template <Field kField, class V, bool kMayHavePoles = kField == kE>
class RowUpdate {
  using Real = typename V::Real;
  static constexpr Field kOther = kField == kE ? kH : kE;
  static constexpr int kShift = kNeighbourShift<kField>;

 public:
  CURLWAVE_HD RowUpdate(const PlanView<Real>& plan, Real* state, int y, int z, int step)
      : plan_(plan), state_(state), y_(y), z_(z), step_(step), pitch_(plan.layout.fields.pitch) {
    const Layout& layout = plan.layout;
    Real* const row = state + layout.fields.offset(0, y, z);
    own_ = row + slot_of(kField, 0) * pitch_;
    other_ = row + slot_of(kOther, 0) * pitch_;
    beside_[1] = other_ + kShift * layout.halo[1] * layout.fields.row_stride;
    beside_[2] = other_ + kShift * layout.halo[2] * layout.fields.plane_stride;
    scale_x_ = plan.along_x[kField].scale;
    words_ = plan.runs + layout.run_index(0, y, z);
    const Index3 position{0, y, z};
    CURLWAVE_UNROLL
    for (int a = 1; a < 3; ++a) {
      scale_[a] = axis_entry<kField, V>(plan, a, position[a]).scale;
      const int side = layout.slab_side(a, position[a]);
      memory_[a] = side < 0 ? nullptr : memory_row(layout.slabs[a][side]);
    }
  }

  /// Steps the pack that starts at cell `x`; `x_side` is `slab_side(0, x)`.
  CURLWAVE_HD void operator()(int x, int x_side, unsigned recorded_lanes = ~0U) const {
    const Vec3<V> other = other_at(x);
    Vec3<V> field = own_at(x);
    Vec3<Transverse<V>> difference = differences_at(x, other, neighbours_along_x(x));
    // All loads come before the first branch, so that a GPU waits for them together.
    const Vec3<V> scale = scale_at(x);
    const RunWord word = word_at(x);
    if (x_side >= 0) layer<0>(x_side).absorb_at(x, difference);
    if (memory_[1] != nullptr) layer<1>(x_side).absorb_at(x, difference);
    if (memory_[2] != nullptr) layer<2>(x_side).absorb_at(x, difference);
    Vec3<V> drive = curl(difference, scale);
    if (kMayHavePoles && (word & kSiteRun) != 0) [[unlikely]] {
      draw_pole_currents(plan_, plan_.sites[word & kRunNumber].fills, x, field, drive);
    }
    advance_pack<kField>(plan_, word, Place{x, recorded_lanes}, step_, field, drive);
    store(x, field);
  }

  // The parts of that, for a loop that knows more about its packs.

  CURLWAVE_HD RunWord word_at(std::int64_t x) const { return words_[unsigned(x) / kRunLength]; }
  CURLWAVE_HD Vec3<V> own_at(std::int64_t x) const { return load(own_ + x); }
  CURLWAVE_HD Vec3<V> other_at(std::int64_t x) const { return load(other_ + x); }
  CURLWAVE_HD Vec3<V> scale_at(std::int64_t x) const {
    return {V::load(scale_x_ + x), scale_[1], scale_[2]};
  }

  CURLWAVE_HD Transverse<V> neighbours_along_x(std::int64_t x) const {
    return {V::template load_shifted<kShift>(other_ + pitch_ + x),
            V::template load_shifted<kShift>(other_ + 2 * pitch_ + x)};
  }

  CURLWAVE_HD Vec3<Transverse<V>> differences_at(std::int64_t x, const Vec3<V>& other,
                                                 const Transverse<V>& along_x) const {
    const Real* const row = beside_[1] + x;
    const Real* const plane = beside_[2] + x;
    return {differences<kField>(0, other, along_x),
            differences<kField>(1, other, Transverse<V>{V::load(row + 2 * pitch_), V::load(row)}),
            differences<kField>(2, other, Transverse<V>{V::load(plane), V::load(plane + pitch_)})};
  }

  template <int kAxis>
  CURLWAVE_HD RowLayer<kAxis, V> layer(int x_side) const {
    const StateArray& slab = plan_.layout.slabs[kAxis][kAxis == 0 ? x_side : 0];
    if constexpr (kAxis == 0) {
      return {memory_row(slab), slab.pitch, plan_.along_x[kField]};
    } else {
      return {memory_[kAxis], slab.pitch, plan_.along_yz[kAxis - 1][kAxis == 1 ? y_ : z_][kField]};
    }
  }

  CURLWAVE_HD void store(std::int64_t x, const Vec3<V>& field) const {
    CURLWAVE_UNROLL
    for (int c = 0; c < 3; ++c) field[c].store(own_ + c * pitch_ + x);
  }

 private:
  struct Place {
    static constexpr bool kMayBeLossy = true;
    int first_cell;
    unsigned lanes;
    CURLWAVE_HD int x() const { return first_cell; }
    CURLWAVE_HD Vec3<V> gains(const MediaView<Real>& media, RunWord medium) const {
      return mixed_gains<V>(media, medium, first_cell);
    }
    CURLWAVE_HD unsigned original_lanes() const { return lanes; }
  };

  CURLWAVE_HD Vec3<V> load(const Real* first) const {
    return {V::load(first), V::load(first + pitch_), V::load(first + 2 * pitch_)};
  }

  CURLWAVE_HD Real* memory_row(const StateArray& slab) const {
    return state_ + (slab.offset(0, y_, z_) + 2 * kField * slab.pitch);
  }

  const PlanView<Real>& plan_;
  Real* state_;
  int y_;
  int z_;
  int step_;
  std::int64_t pitch_;
  Real* own_;
  const Real* other_;
  const RunWord* words_;
  const Real* scale_x_;
  // These three hold entries for y and z alone.
  Vec3<const Real*> beside_;
  Vec3<Real*> memory_;
  Vec3<V> scale_;
};

}  // namespace curlwave
