#pragma once

#include <span>
#include <vector>

#include "solver/plan/axis_coefficients.hpp"
#include "solver/plan/media.hpp"

namespace curlwave {

/// A waveform as the steps see it; all sources that share it share its samples.
struct Signal {
  Waveform waveform;
  double phase = 0;
  double start = 0;     // the waveform's time in step 0
  double strength = 0;  // bounds the root of the energy that a unit sample adds
};

/// The taps that one probe needs.
struct ProbeTaps {
  Region nodes;
  std::vector<int> taps;  // for each node, x fastest; -1 beyond a wall
};

/// All that a schedule needs to know of a scene.
struct Plan {
  Grid grid;
  Blocking blocking;
  Layout layout;
  Vec3<std::vector<AxisEntries>> axes;  // by node
  Media media;
  std::vector<RunSites> sites;
  std::vector<Injection<double>> injections;
  std::vector<Signal> signals;
  std::vector<ProbeTaps> probes;  // by monitor; empty for other kinds
  int tap_count = 0;
  /// A stored 1 in V/m: a power of two that brings the fields near 1, where squares cannot
  /// overflow.
  double field_unit = 1;

  /// The most steps in one call of a schedule, which bounds its buffers.
  int longest_chunk() const;

  /// Each signal in each of `steps` steps from `first_step` on.
  std::vector<double> sample_signals(std::int64_t first_step, int steps) const;

  /// A node's response; beyond a wall, that of vacuum.
  Response<double> response_at(Field field, int component, const Index3& node) const;
};

Plan make_plan(const Scene& scene, Blocking blocking, int threads);

/// The nodes that interpolation within `box` reads, with those that bring B to the time of E.
Region nodes_to_sample(const Grid& grid, const Box& box);

}  // namespace curlwave
