#pragma once

#include <gtest/gtest.h>

#include "solver/run/simulation.hpp"

namespace curlwave::testing {

/// Marks the test as skipped if there is no GPU, or as failed if CURLWAVE_REQUIRE_GPU is set.
/// Call it from SetUp.
void skip_without_gpu();

class GpuTest : public ::testing::Test {
  void SetUp() override { skip_without_gpu(); }
};

struct NamedSchedule {
  const char* name;
  Backend backend;
  ScheduleKind kind;
};

/// Prints the name, which ctest shows.
std::ostream& operator<<(std::ostream& out, const NamedSchedule& schedule);

/// A test to run on each of the four schedules.
class ScheduleTest : public ::testing::TestWithParam<NamedSchedule> {
 protected:
  void SetUp() override {
    if (GetParam().backend == Backend::kCuda) skip_without_gpu();
  }
  static ExecutionOptions options(Precision precision = Precision::kSingle) {
    return {.backend = GetParam().backend, .schedule = GetParam().kind, .precision = precision};
  }
};

inline constexpr std::array kSchedules{
    NamedSchedule{"cpu_split", Backend::kCpu, ScheduleKind::kSplit},
    NamedSchedule{"cpu_blocked", Backend::kCpu, ScheduleKind::kBlocked},
    NamedSchedule{"cuda_split", Backend::kCuda, ScheduleKind::kSplit},
    NamedSchedule{"cuda_blocked", Backend::kCuda, ScheduleKind::kBlocked}};

#define CURLWAVE_ON_EVERY_SCHEDULE(Suite) \
  INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::ValuesIn(::curlwave::testing::kSchedules))

inline ExecutionOptions on_cpu(Precision precision = Precision::kDouble) {
  return {.backend = Backend::kCpu, .precision = precision};
}

/// The plainest schedule: split, one thread, no SIMD library.
ExecutionOptions plain(Precision precision);

std::unique_ptr<Simulation> simulate(const Scene& scene, const ExecutionOptions& options);

}  // namespace curlwave::testing
