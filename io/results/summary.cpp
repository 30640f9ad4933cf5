#include "io/results/summary.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "io/results/file_names.hpp"

namespace curlwave::io {

using Json = nlohmann::ordered_json;

std::string_view version() { return CURLWAVE_VERSION; }

std::string_view Summary::status() const {
  constexpr std::array kEndings{"completed", "decayed", "interrupted", "diverged"};
  return outcome ? kEndings[static_cast<int>(outcome->ending)] : "failed";
}

double Summary::gcells_per_second() const {
  return stepping_seconds > 0
             ? 1e-9 * grid.cell_count() * static_cast<double>(steps) / stepping_seconds
             : 0;
}

void write_summary(const fs::path& path, const Summary& summary, double length_unit) {
  const Execution& execution = summary.execution;
  Json json{{"format", kResultsFormat},
            {"status", summary.status()},
            {"version", version()},
            {"backend", execution.backend_name()},
            {"schedule", execution.schedule_name()},
            {"precision", name_of(execution.precision)},
            {"device", execution.device_name()},
            {"ranks", 1},
            {"cells", summary.grid.cells()},
            {"dt", summary.grid.dt},
            {"steps", summary.steps},
            {"seconds",
             {{"setup", summary.setup_seconds},
              {"stepping", summary.stepping_seconds},
              {"total", summary.total_seconds}}},
            {"gcells_per_second", summary.gcells_per_second()},
            {"memory_bytes", summary.memory_bytes},
            {"field_hash",
             summary.field_hash ? Json(fmt::format("{:016x}", *summary.field_hash)) : Json()},
            {"final_energy_ratio", summary.outcome ? Json(summary.outcome->energy_ratio) : Json()},
            {"warnings", summary.warnings},
            {"files", summary.files}};
  if (!summary.message.empty()) json["message"] = summary.message;
  if (summary.outcome && summary.outcome->divergence) {
    const Divergence& divergence = *summary.outcome->divergence;
    Point position = divergence.position;
    for (double& coordinate : position) coordinate /= length_unit;
    json["divergence"] = {{"step", divergence.step},   {"component", divergence.component},
                          {"position", position},      {"place", divergence.place},
                          {"cause", divergence.cause}, {"remedy", divergence.remedy}};
  }
  replace_file(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::optional<std::int64_t> steps_of_finished_run(const fs::path& folder) {
  const Json json = Json::parse(std::ifstream(folder / kSummaryFile), nullptr, false);
  if (!json.is_object() || !json.contains("status")) return std::nullopt;
  if (json["status"] != "completed" && json["status"] != "decayed") return std::nullopt;
  return json.value("steps", std::int64_t{0});
}

}  // namespace curlwave::io
