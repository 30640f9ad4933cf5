#include "solver/plan/plan.hpp"

#include <algorithm>
#include <cmath>

#include "solver/plan/sites.hpp"

namespace curlwave {

int Plan::longest_chunk() const {
  constexpr std::size_t kMostValues = std::size_t{1} << 21;
  constexpr int kMostSteps = 240;
  const std::size_t per_step = signals.size() + std::size_t{kComponents} * tap_count + 1;
  const int steps = static_cast<int>(std::min<std::size_t>(kMostValues / per_step, kMostSteps));
  return std::max(steps / blocking.depth, 1) * blocking.depth;
}

std::vector<double> Plan::sample_signals(std::int64_t first_step, int steps) const {
  std::vector<double> samples;
  samples.reserve(steps * signals.size());
  for (std::int64_t step = first_step; step < first_step + steps; ++step) {
    for (const Signal& signal : signals) {
      const double time = static_cast<double>(step) * grid.dt + signal.start;
      samples.push_back(signal.waveform.at(time, signal.phase) / signal.waveform.peak());
    }
  }
  return samples;
}

Response<double> Plan::response_at(Field field, int component, const Index3& node) const {
  if (!media.tables[field].varies()) return {};
  const auto [x, y, z] = layout.stored_at(node);
  if (x < 0) return {};
  const RunWord medium = medium_of(media.runs[layout.run_index(x, y, z)], sites.data());
  return media.tables[field].view.response(medium, component, x);
}

Plan make_plan(const Scene& scene, Blocking blocking, int threads) {
  Plan plan;
  plan.grid = make_grid(scene);
  plan.blocking = blocking;
  plan.layout = make_layout(plan.grid, blocking);
  for (int a = 0; a < 3; ++a) plan.axes[a] = axis_coefficients(scene, plan.grid, a);
  plan.media = mesh_media(scene, plan.grid, plan.layout, threads);
  add_sites(scene, plan);
  return plan;
}

Region nodes_to_sample(const Grid& grid, const Box& box) {
  Region nodes;
  for (int a = 0; a < 3; ++a) {
    const GridAxis& axis = grid.axes[a];
    nodes[a] = axis.collapsed() ? Range{0, 1}
                                : Range{axis.stencil(box.low[a], true).first,
                                        axis.stencil(box.high[a], true).first + 3};
  }
  return nodes;
}

}  // namespace curlwave
