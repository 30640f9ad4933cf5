#pragma once

#include <vector>

#include "solver/run/time_loop.hpp"

namespace curlwave::testing {

/// Each monitor's samples in SI, as [monitor][sample][point and column].
struct Recording {
  std::vector<std::vector<std::vector<double>>> monitors;
  Outcome outcome;
  double dt = 0;

  /// One value of a monitor over time.
  std::vector<double> trace(std::size_t monitor, std::size_t column) const;
};

Recording record(Simulation& simulation);
Recording record(const Scene& scene, const ExecutionOptions& options);

}  // namespace curlwave::testing
