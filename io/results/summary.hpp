#pragma once

#include "io/files/files.hpp"
#include "solver/run/time_loop.hpp"

namespace curlwave::io {

std::string_view version();

/// What summary.json says.
struct Summary {
  std::optional<Outcome> outcome;  // none if the machine failed
  std::string message;             // why the run did not finish
  Execution execution;
  Grid grid;
  std::int64_t steps = 0;
  double setup_seconds = 0;
  double stepping_seconds = 0;
  double total_seconds = 0;
  std::size_t memory_bytes = 0;
  std::optional<std::uint64_t> field_hash;
  std::vector<std::string> warnings;
  std::vector<std::string> files;

  std::string_view status() const;
  double gcells_per_second() const;
};

void write_summary(const fs::path& path, const Summary& summary, double length_unit);

/// The steps that the run in a folder took, if it got to its end.
std::optional<std::int64_t> steps_of_finished_run(const fs::path& folder);

}  // namespace curlwave::io
