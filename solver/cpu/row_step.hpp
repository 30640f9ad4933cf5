#pragma once

// The CPU's loops along a row. Most cells lie in stretches of one bulk medium, where H and E are
// stepped together, from registers, by a loop without branches.

#include "solver/step/row_update.hpp"

namespace curlwave::cpu {

template <class V>
struct RowStep {
  using Real = typename V::Real;

  const PlanView<Real>& plan;
  Real* state;
  int y;
  int z;
  int step;

  template <Field kField>
  void take() const {
    for (const int x_side : {0, -1, 1}) take_any<kField>(section(x_side), x_side);
  }

  /// H, and then E.
  void take_both() const {
    const bool in_z = plan.layout.slab_side(2, z) >= 0;
    if (plan.layout.slab_side(1, y) >= 0) return in_z ? take_both_in<1, 2>() : take_both_in<1>();
    in_z ? take_both_in<2>() : take_both_in<>();
  }

 private:
  template <Field kField>
  CURLWAVE_HD RowUpdate<kField, V> row() const {
    return {plan, state, y, z, step};
  }

  /// The cells in a slab of the PML along x, or for -1 between the two.
  CURLWAVE_HD Range section(int x_side) const {
    const auto& slabs = plan.layout.slabs[0];
    return x_side < 0 ? Range{slabs[0].cells[0].end, slabs[1].cells[0].begin}
                      : slabs[x_side].cells[0];
  }

  /// Inlined, its rare cases would crowd the bulk loop out of the registers.
  template <Field kField>
  [[gnu::noinline]] void take_any(Range xs, int x_side) const {
    const RowUpdate update = row<kField>();
    for (int x = xs.begin; x < xs.end; x += V::kLanes) update(x, x_side);
  }

  /// For a row in the PMLs of just these axes.
  template <int... kAxes>
  [[gnu::noinline]] void take_both_in() const {
    const RowUpdate h_row = row<kH>();
    const RowUpdate e_row = row<kE>();
    take_section<0, kAxes...>(h_row, e_row, 0);
    take_section<kAxes...>(h_row, e_row, -1);
    take_section<0, kAxes...>(h_row, e_row, 1);
  }

  template <int... kAxes>
  CURLWAVE_HD void take_section(const RowUpdate<kH, V>& h_row, const RowUpdate<kE, V>& e_row,
                                int x_side) const {
    const Range cells = section(x_side);
    for (std::int64_t x = cells.begin; x < cells.end;) {
      const RunWord word = h_row.word_at(x);
      if (word >= kMixedRun) [[unlikely]] {
        const auto first = static_cast<int>(x);
        while (x < cells.end && h_row.word_at(x) >= kMixedRun) x += V::kLanes;
        take_any<kH>({first, static_cast<int>(x)}, x_side);
        take_any<kE>({first, static_cast<int>(x)}, x_side);
        continue;
      }
      const auto step_h = bulk_step(h_row, word, h_row.template layer<kAxes>(x_side)...);
      const auto step_e = bulk_step(e_row, word, e_row.template layer<kAxes>(x_side)...);
      Vec3<V> before = h_row.own_at(x - V::kLanes);
      do {
        Vec3<V> h = h_row.own_at(x);
        Vec3<V> e = h_row.other_at(x);
        step_h(x, h, e, h_row.neighbours_along_x(x));
        step_e(x, e, h, {h[1].after(before[1]), h[2].after(before[2])});
        before = h;
        x += V::kLanes;
      } while (x < cells.end && h_row.word_at(x) == word);
    }
  }

  /// It holds copies of what it needs, since to the compiler any store might change the plan.
  template <Field kField, class... Layers>
  CURLWAVE_HD auto bulk_step(const RowUpdate<kField, V>& update, RunWord medium,
                             Layers... layers) const {
    return [&update, layers..., bulk = plan.media[kField].bulk[medium] ](
        std::int64_t x, Vec3<V> & field, const Vec3<V>& other, const Transverse<V>& along_x)
        __attribute__((always_inline)) {
      Vec3<Transverse<V>> difference = update.differences_at(x, other, along_x);
      (layers.absorb_at(x, difference), ...);
      advance_bulk<kField>(bulk, field, curl(difference, update.scale_at(x)));
      update.store(x, field);
    };
  }
};

}  // namespace curlwave::cpu
