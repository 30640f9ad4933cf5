#pragma once

#include "io/results/checkpoint.hpp"
#include "io/results/run_scene.hpp"

namespace curlwave::io {

/// Where a run starts, given what its folder holds.
struct StartingPoint {
  std::optional<CheckpointHeader> checkpoint;
  bool is_finished = false;
  std::string note;
};

/// Changes nothing. Throws an InputError if what is there must not be replaced or cannot be
/// resumed.
StartingPoint find_starting_point(const fs::path& folder, const SceneFile& file,
                                  const RunRequest& request);

}  // namespace curlwave::io
