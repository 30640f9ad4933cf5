#pragma once

// A reference is an output folder with the monitors' files alone.

#include <optional>
#include <vector>

#include "io/files/files.hpp"

namespace curlwave::io {

/// The scenes that the paths name. A folder means each .yaml or .yml file in it or below it, but
/// for those among results.
std::vector<fs::path> find_scenes(const std::vector<fs::path>& paths);

/// Replaces a reference by a run's results. Other files in its folder are left alone.
void record_reference(const fs::path& results, const fs::path& reference);

struct TestCase {
  std::string name;
  double seconds = 0;
  std::optional<std::string> failure;
};

void write_junit(const fs::path& path, const std::vector<TestCase>& cases);

}  // namespace curlwave::io
