#include "solver/cpu/sweep.hpp"

#include <algorithm>

namespace curlwave::cpu {
namespace {

constexpr std::int64_t kBandBytes = 8 << 20;
constexpr int kBoxSide = 4;  // in planes and in levels
constexpr std::int64_t kBoxPlaneBytes = 28 << 10;
constexpr int kStridesForEachWait = 4;

}  // namespace

template <class Real>
Sweep<Real>::Sweep(const PlanView<Real>& plan, const Kernels<Real>& kernels, Real* state,
                   Blocking blocking, int threads)
    : plan_(plan),
      kernels_(kernels),
      state_(state),
      reach_(plan.interfaces.nodes.count > 0 ? blocking.reach : 1),
      lag_(blocking.depth * reach_) {
  const int rows = plan.layout.extent[1];
  const std::int64_t row_bytes = plan.layout.fields.row_stride * sizeof(Real);
  const auto rows_in = [&](std::int64_t bytes, std::int64_t fewest) {
    return static_cast<int>(std::max(bytes / row_bytes, fewest));
  };
  const int band_rows = rows_in(kBandBytes / (lag_ + 2), kBoxSide);
  bands_ = std::min(round_up(divide_up(rows, band_rows), threads), rows);
  // Each thread starts a stride after the last, so many threads take short ones.
  const std::int64_t own_planes = std::int64_t{planes_of(blocking.depth)} * bands_ / threads;
  stride_planes_ = static_cast<int>(
      std::clamp<std::int64_t>(own_planes / std::max(threads - 1, 1) / kStridesForEachWait, 1,
                               std::min(kBoxSide, plan.layout.extent[2])));
  box_rows_ = stride_planes_ > 1 ? rows_in(kBoxPlaneBytes, 2) : rows + lag_;
}

template <class Real>
int Sweep<Real>::first_row(int band) const {
  const int rows = plan_.layout.extent[1];
  return band == bands_ ? rows + lag_
                        : static_cast<int>(std::int64_t{rows + lag_ / 2} * band / bands_);
}

template <class Real>
int Sweep<Real>::last_band_met_by(int band) const {
  int last = band;
  while (last + 1 < bands_ && first_row(last + 1) - lag_ <= first_row(band + 1) + reach_) ++last;
  return last;
}

template <class Real>
void Sweep<Real>::take(int band, int stride, Range steps) const {
  const Range rows{first_row(band), first_row(band + 1)};
  const Range planes = Range{0, stride_planes_}.shifted(stride * stride_planes_);
  for (int lowest = 0; lowest < steps.size(); lowest += kBoxSide) {
    for (int y = rows.begin; y < rows.end; y += box_rows_) {
      for (int level = lowest; level < std::min(lowest + kBoxSide, steps.size()); ++level) {
        for (int z = planes.begin; z < planes.end; ++z)
          take_level({y, std::min(y + box_rows_, rows.end)}, z, level, steps);
      }
    }
  }
}

template <class Real>
void Sweep<Real>::take_level(Range rows, int plane, int level, Range steps) const {
  const Region& cells = plan_.layout.fields.cells;
  // Each step has use for fewer of the ghost planes.
  const int margin = (steps.size() - level) * reach_;
  const Range real = plan_.layout.real_cells(2);
  const Range needed = Range{real.begin - margin, real.end + margin}.within(cells[2]);
  const auto apply = [&](typename Kernels<Real>::Step kernel, int lag) {
    const Range own = rows.shifted(-lag).within(cells[1]);
    if (own.size() > 0 && needed.contains(plane - lag))
      kernel(plan_, state_, {own, plane - lag}, steps.begin + level);
  };
  apply(kernels_.step_both, level * reach_);
  if (plan_.interfaces.nodes.count == 0) return;
  apply(kernels_.resolve, level * reach_);
  apply(kernels_.settle, (level + 1) * reach_ - 1);
}

template class Sweep<float>;
template class Sweep<double>;

}  // namespace curlwave::cpu
