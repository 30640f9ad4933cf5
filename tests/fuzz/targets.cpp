#include "tests/fuzz/targets.hpp"

#include <cmath>

#include "io/files/table.hpp"
#include "io/scene/scene_file.hpp"
#include "io/yaml/quantity.hpp"
#include "io/yaml/tree_edit.hpp"
#include "solver/run/memory_need.hpp"
#include "solver/run/timetable.hpp"

namespace curlwave::testing {
namespace {

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

}  // namespace

bool exercise_scene(const std::string& text) {
  if (text.find('/') != std::string::npos && text.find("file") != std::string::npos) {
    return false;  // it could name a file elsewhere on the machine
  }
  static const io::ScratchFolder empty;
  const io::fs::path path = empty.path() / "fuzz.yaml";
  io::SceneFile file;
  try {
    file = io::parse_scene(text, path);
  } catch (const io::SceneError& error) {
    require(std::string_view(error.what()).starts_with(path.string() + ":"),
            "an error has no place");
    return false;
  }
  const Grid grid = make_grid(file.scene);
  require(grid.dt > 0 && std::isfinite(grid.dt), "the time step is not a time");
  require(Timetable(file.scene, grid).next_pause(0) > 0, "the run would not advance");
  require(memory_need(file.scene, {4, 4}, Precision::kDouble, 2).device > 0,
          "the memory is not positive");
  require(!io::first_physical_change(file, io::parse_scene(io::to_yaml(file.tree), path)),
          "the scene changed when it was written out");
  return true;
}

void exercise_quantity(const std::string& text) {
  for (int dimension = 0; dimension <= static_cast<int>(io::Dimension::kFieldStrength);
       ++dimension) {
    try {
      require(!std::isnan(io::parse_quantity(text, static_cast<io::Dimension>(dimension), {-6})),
              "a quantity is NaN");
    } catch (const io::QuantityError& error) {
      require(!error.remedy.empty(), "an error has no remedy");
    }
  }
}

void exercise_table(const std::string& text) {
  try {
    const io::Table table = io::parse_table(text);
    require(table.rows() > 0 && table.values.size() == table.rows() * table.columns,
            "a table is ragged");
  } catch (const InputError& error) {
    require(*error.what() != '\0', "an error has no cause");
  }
}

}  // namespace curlwave::testing
