#pragma once

// Runs a scene file into an output folder.

#include "io/results/summary.hpp"
#include "io/scene/scene_file.hpp"

namespace curlwave::io {

enum class IfNotEmpty { kRefuse, kOverwrite, kResume };

struct RunRequest {
  ExecutionOptions execution;
  std::optional<fs::path> folder;
  IfNotEmpty if_not_empty = IfNotEmpty::kRefuse;
};

struct Progress {
  std::int64_t step = 0;
  std::int64_t last_step = 0;
  bool waits_for_decay = false;  // then `last_step` is only a cap
  double energy_ratio = 0;
};

/// The user's side of a run. The defaults ignore everything.
class RunListener {
 public:
  virtual ~RunListener() = default;
  virtual void on_note(const std::string& /*text*/) {}
  virtual void on_warning(const std::string& /*text*/) {}
  virtual void on_start(const Simulation& /*simulation*/) {}
  virtual void on_progress(const Progress& /*progress*/) {}
  virtual bool wants_to_stop() { return false; }
};

struct RunResult {
  fs::path folder;
  std::optional<Summary> summary;  // none if there was nothing left to resume
};

/// Throws an InputError or a MachineError. After a failure in mid-run the folder holds what was
/// computed and, if it could be written, a summary.
RunResult run_scene(const SceneFile& file, const RunRequest& request, RunListener& listener);

}  // namespace curlwave::io
