#pragma once

// Moves the state in and out of a schedule in one form that all schedules share: an array's needed
// cells as [z][y][component][x], in the run's precision.

#include <vector>

#include "solver/plan/layout.hpp"
#include "solver/step/schedule.hpp"

namespace curlwave {

/// Cuts an array's needed planes, counted from 0, into pieces of a few megabytes.
std::vector<Range> plane_batches(const StateArray& array);

std::size_t packed_values(const StateArray& array, Range planes);

std::vector<std::byte> read_planes(Schedule& schedule, Precision precision, const StateArray& array,
                                   Range planes);

void write_planes(Schedule& schedule, Precision precision, const StateArray& array, Range planes,
                  std::span<const std::byte> packed);

}  // namespace curlwave
