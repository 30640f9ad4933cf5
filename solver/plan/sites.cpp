#include "solver/plan/sites.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "solver/physics/constants.hpp"

namespace curlwave {
namespace {

struct RunDraft {
  std::array<std::vector<Injection<double>>, 2> injections;  // by field
  std::uint32_t tapped_cells = 0;
};

/// Every place along an axis that holds a node: the real cell and its ghosts.
std::vector<int> copies_of(const Layout& layout, int axis, int node) {
  if (!layout.periodic[axis]) return {node};
  std::vector<int> copies;
  const int period = layout.nodes[axis];
  for (int i = layout.stored_at(axis, node) % period; i < layout.extent[axis]; i += period) {
    copies.push_back(i);
  }
  return copies;
}

class SiteBuilder {
 public:
  explicit SiteBuilder(Plan& plan) : plan_(plan), layout_(plan.layout) {}

  void add_source(const Dipole& dipole) {
    const int signal = signal_of(dipole);
    // dE/dt = -J / epsilon, and d(eta H)/dt = -c M / mu_r.
    const double per_current = dipole.field == kE ? -1 / kEpsilon0 : -kLightSpeed;
    const double push = per_current * plan_.grid.dt * dipole.amplitude * dipole.waveform.peak();
    for (const auto& [node, component, density] : driven_nodes(plan_.grid, dipole)) {
      const Response<double> response = plan_.response_at(dipole.field, component, node);
      const double weight = push * density * response.gain;
      largest_ = std::max(largest_, std::abs(weight));
      plan_.signals[signal].strength += std::abs(weight) * std::sqrt(relative_constant(response));
      for (const int z : copies_of(layout_, 2, node[2])) {
        for (const int y : copies_of(layout_, 1, node[1])) {
          for (const int x : copies_of(layout_, 0, node[0])) {
            drafts_[layout_.run_index(x, y, z)].injections[dipole.field].push_back(
                {cell_in_run(x), component, signal, weight});
          }
        }
      }
    }
  }

  void tap(const Region& nodes) {
    for_each_stored(nodes, [&](std::int64_t, std::int64_t run, int cell) {
      drafts_[run].tapped_cells |= 1U << cell;
    });
  }

  void finish(double initial_amplitude) {
    const double largest = std::max(largest_, std::abs(initial_amplitude));
    plan_.field_unit = largest > 0 ? std::exp2(std::ilogb(largest)) : 1;
    for (Signal& signal : plan_.signals) signal.strength /= plan_.field_unit;
    for (const auto& [run, draft] : drafts_) {
      RunSites sites{plan_.media.runs[run], {}, draft.tapped_cells, plan_.tap_count};
      for (const Field field : kFields) {
        sites.injections[field].begin = static_cast<int>(plan_.injections.size());
        for (Injection<double> injection : draft.injections[field]) {
          injection.weight /= plan_.field_unit;
          plan_.injections.push_back(injection);
        }
        sites.injections[field].end = static_cast<int>(plan_.injections.size());
      }
      plan_.tap_count = tap_at(sites, kRunLength);
      plan_.media.runs[run] = kSiteRun | static_cast<RunWord>(plan_.sites.size());
      plan_.sites.push_back(sites);
    }
  }

  /// After `finish`.
  std::vector<int> taps_of(const Region& nodes) const {
    std::vector<int> taps(cell_count(nodes), -1);
    for_each_stored(nodes, [&](std::int64_t index, std::int64_t run, int cell) {
      taps[index] = tap_at(plan_.sites[plan_.media.runs[run] & kRunNumber], cell);
    });
    return taps;
  }

 private:
  int signal_of(const Dipole& dipole) {
    // A step's electric current acts half a step after its magnetic current.
    const double start = (dipole.field == kE ? plan_.grid.dt / 2 : 0) - dipole.delay;
    const auto [known, is_new] = signal_numbers_.try_emplace(
        {dipole.phase, start, dipole.waveform}, static_cast<int>(plan_.signals.size()));
    if (is_new) plan_.signals.push_back({dipole.waveform, dipole.phase, start});
    return known->second;
  }

  template <class Visit>
  void for_each_stored(const Region& nodes, Visit visit) const {
    for (std::int64_t index = 0; index < cell_count(nodes); ++index) {
      if (const Index3 at = layout_.stored_at(cell_at(nodes, index)); at[0] >= 0) {
        visit(index, layout_.run_index(at[0], at[1], at[2]), cell_in_run(at[0]));
      }
    }
  }

  Plan& plan_;
  const Layout& layout_;
  std::map<std::int64_t, RunDraft> drafts_;
  std::map<std::tuple<double, double, Waveform>, int> signal_numbers_;
  double largest_ = 0;
};

}  // namespace

std::vector<DrivenNode> driven_nodes(const Grid& grid, const Dipole& dipole) {
  std::vector<DrivenNode> nodes;
  for (int c = 0; c < 3; ++c) {
    for (int corner = 0; corner < 8; ++corner) {
      DrivenNode driven{{}, c, dipole.polarization[c]};
      for (int a = 0; a < 3; ++a) {
        const bool staggered = is_staggered(dipole.field, c, a);
        const Stencil stencil = grid.axes[a].stencil(dipole.position[a], staggered);
        const int upper = corner >> a & 1;
        driven.node[a] = stencil.first + upper;
        driven.density *= stencil.weights[upper] / grid.axes[a].measure(driven.node[a], staggered);
      }
      if (driven.density != 0 && grid.is_live(dipole.field, c, driven.node)) {
        nodes.push_back(driven);
      }
    }
  }
  return nodes;
}

void add_sites(const Scene& scene, Plan& plan) {
  SiteBuilder builder(plan);
  for (const Dipole& source : scene.sources) builder.add_source(source);
  for (const Monitor& monitor : scene.monitors) {
    const bool is_probe = monitor.kind == Monitor::Kind::kProbe;
    plan.probes.push_back({is_probe ? nodes_to_sample(plan.grid, monitor.box) : Region{}, {}});
    builder.tap(plan.probes.back().nodes);
  }
  builder.finish(scene.initial ? scene.initial->amplitude : 0);
  for (ProbeTaps& probe : plan.probes) probe.taps = builder.taps_of(probe.nodes);
}

}  // namespace curlwave
