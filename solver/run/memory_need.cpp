#include "solver/run/memory_need.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>

#include "solver/analysis/sampler.hpp"
#include "solver/plan/placement.hpp"
#include "solver/run/initial_field.hpp"
#include "solver/step/state_access.hpp"

namespace curlwave {
namespace {

namespace fs = std::filesystem;

/// The distinct mixed runs that a body makes.
double mixed_runs_of(const Body& body, const Grid& grid) {
  constexpr double kRunsOfABox = 20;  // they repeat along its faces and edges
  if (std::holds_alternative<Box>(body.shape)) return kRunsOfABox;
  Point cells{};
  for (int a = 0; a < 3; ++a) {
    const GridAxis& axis = grid.axes[a];
    const double inside =
        std::min(body.bounds.high[a], axis.high) - std::max(body.bounds.low[a], axis.low);
    cells[a] = axis.collapsed() ? 1 : inside / axis.spacing + 1;
  }
  if (const Prism* prism = std::get_if<Prism>(&body.shape);
      prism != nullptr && prism->upright_axis()) {
    const int axis = *prism->upright_axis();  // along which the runs repeat
    if (axis == 0) return 9 * (cells[1] + cells[2]);
    cells[axis] = std::min(cells[axis], 4.0);
  }
  // A row through a round body meets its surface twice, and runs along it where it grazes.
  constexpr double kCircle = 0.785;
  const double crossings = std::min(2.0, 1 + cells[0] / kRunLength) * cells[1] * cells[2];
  const double grazing = 3 * std::max(cells[0] / kRunLength - 1, 0.0) * (cells[1] + cells[2]);
  return kCircle * (crossings + grazing);
}

double mixed_values(const Scene& scene, const Grid& grid, const Layout& layout) {
  double runs = 0;
  for (const Object& object : scene.objects) {
    for (const Body& body : place_object(scene, grid, object)) runs += mixed_runs_of(body, grid);
  }
  const auto tables = media_flags(scene);
  return std::min(runs, static_cast<double>(layout.run_count())) *
         (tables[kE].block_size() + tables[kH].block_size());
}

/// The largest frame as gathered, while the next waits behind it, and as an image; and each
/// monitor's working planes.
double output_bytes(const Scene& scene, const Grid& grid, double real_bytes) {
  double largest = 0;
  double planes = 0;
  for (const Monitor& monitor : scene.monitors) {
    const Lattice lattice = lattice_of(grid, monitor);
    const Region nodes = nodes_to_sample(grid, lattice.box());
    const double columns = monitor.columns();
    const double gathered = static_cast<double>(cell_count(nodes)) * kComponents;
    largest = std::max(largest, 2 * gathered + static_cast<double>(lattice.count()) * columns);
    planes += gathered / nodes[2].size() * 3 + columns * lattice.points[0] * lattice.points[1];
  }
  return largest * real_bytes + planes * sizeof(double);
}

/// The number after `label` in a file, or the file's first word if there is no label.
std::optional<double> number_in(const fs::path& file, std::string_view label = {}) {
  std::ifstream in(file);
  for (std::string word; !label.empty() && in >> word && word != label;) {
  }
  double value = 0;
  return in >> value ? std::optional(value) : std::nullopt;
}

double free_in_control_groups(const fs::path& root) {
  double least = std::numeric_limits<double>::infinity();
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const fs::path mount = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    fs::path group = fs::path(line.substr(line.find('/'))).relative_path();
    for (bool last = false; !last; group = group.parent_path()) {
      last = group.empty();
      const fs::path at = mount / group;
      const auto limit = number_in(at / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (!limit) continue;
      const auto used = number_in(at / (unified ? "memory.current" : "memory.usage_in_bytes"));
      // The kernel gives up cached files before it refuses an allocation.
      const double cached = number_in(at / "memory.stat", "inactive_file").value_or(0) +
                            number_in(at / "memory.stat", "active_file").value_or(0);
      least = std::min(least, *limit - used.value_or(0) + cached);
    }
  }
  return least;
}

}  // namespace

MemoryNeed memory_need(const Scene& scene, Blocking blocking, Precision precision,
                       int device_copies) {
  const Grid grid = make_grid(scene);
  const Layout layout = make_layout(grid, blocking);
  const double real_bytes = bytes_of(precision);
  const double state = static_cast<double>(layout.size) * real_bytes;
  const double words = static_cast<double>(layout.run_count()) * sizeof(RunWord);
  const double mixed = mixed_values(scene, grid, layout);
  const double tables = words + mixed * real_bytes;
  // An initial field and a checkpoint pass through two copies of a few planes.
  const int planes = std::min(scene.initial ? kPacketPlanesAtOnce : 1, layout.nodes[2]);
  const double transfer = 2 * real_bytes * static_cast<double>(layout.fields.plane_stride) * planes;
  const double host =
      words + mixed * sizeof(double) + std::max(transfer, output_bytes(scene, grid, real_bytes));
  if (device_copies == 0) return {0, host + tables + state};
  return {device_copies * state + tables, host};
}

double free_host_memory(const fs::path& root) {
  constexpr double kKibibyte = 1024;
  double least = free_in_control_groups(root);
  if (const auto available = number_in(root / "proc/meminfo", "MemAvailable:")) {
    least = std::min(least, *available * kKibibyte);
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const double mapped = number_in(root / "proc/self/status", "VmSize:").value_or(0) * kKibibyte;
    least = std::min(least, static_cast<double>(limit.rlim_cur) - mapped);
  }
  return std::max(least, 0.0);
}

}  // namespace curlwave
