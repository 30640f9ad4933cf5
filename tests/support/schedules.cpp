#include "tests/support/schedules.hpp"

#include <cstdlib>

namespace curlwave::testing {

void skip_without_gpu() {
  const cuda::GpuSearch found = cuda::find_gpus();
  if (!found.gpus.empty()) return;
  if (std::getenv("CURLWAVE_REQUIRE_GPU") != nullptr) FAIL() << "no GPU: " << found.why_none;
  GTEST_SKIP() << "no GPU: " << found.why_none;
}

std::ostream& operator<<(std::ostream& out, const NamedSchedule& schedule) {
  return out << schedule.name;
}

ExecutionOptions plain(Precision precision) {
  return {.backend = Backend::kCpu,
          .schedule = ScheduleKind::kSplit,
          .precision = precision,
          .threads = 1,
          .instruction_set = cpu::InstructionSet::kPortable};
}

std::unique_ptr<Simulation> simulate(const Scene& scene, const ExecutionOptions& options) {
  return std::make_unique<Simulation>(scene, choose_execution(scene, options));
}

}  // namespace curlwave::testing
