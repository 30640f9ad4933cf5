#include "solver/run/execution.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>

#include "solver/base/errors.hpp"
#include "solver/base/text.hpp"
#include "solver/cpu/traversal.hpp"

namespace curlwave {
namespace {

using NeedOf = std::function<double(const Scene&)>;

/// The remedy for a scene that needs more than `free` bytes.
std::string coarser_cells(Scene scene, const NeedOf& need, double free) {
  const Grid grid = make_grid(scene);
  scene.domain.cells.reset();
  scene.domain.size.emplace();
  for (int a = 0; a < 3; ++a) (*scene.domain.size)[a] = grid.axes[a].high - grid.axes[a].low;
  const Point& size = *scene.domain.size;
  const double longest = std::max({size[0], size[1], size[2]});
  for (double cell = grid.largest_spacing(); cell < longest;) {
    // The next size with two digits, so that what is printed is what was tried.
    const double digit = std::pow(10, std::floor(std::log10(cell * 1.001)) - 1);
    const double before = cell;
    cell = (std::floor(cell / digit + 1e-6) + 1) * digit;
    scene.domain.cell = {cell, cell, cell};
    const double needed = need(scene);
    if (needed < 0.97 * free) return fmt::format("Cells of {} would fit", with_prefix(cell, "m"));
    cell = std::max(cell, before * std::cbrt(needed / free) * 0.9);
  }
  return grid.is_graded ? "Use larger cells or smaller boxes in domain.refine"
                        : "No cell size would fit: free some memory";
}

std::optional<std::string> shortfall(const Scene& scene, const NeedOf& need, double free,
                                     std::string_view where) {
  const double needed = need(scene);
  if (needed <= free) return std::nullopt;
  return fmt::format("the scene needs {} of {}, and {} is free. {}.", describe_bytes(needed), where,
                     describe_bytes(free), coarser_cells(scene, need, free));
}

std::optional<cuda::Gpu> choose_gpu(const ExecutionOptions& options, Execution& execution) {
  if (options.backend == Backend::kCpu) {
    if (options.device) throw InputError("--device names a GPU, but --backend is cpu");
    return std::nullopt;
  }
  static const cuda::GpuSearch found = cuda::find_gpus();  // too slow to repeat for each point
  if (found.gpus.empty()) {
    if (options.backend == Backend::kCuda || options.device) {
      throw MachineError(
          fmt::format("no GPU can be used: {}. --backend cpu runs without one.", found.why_none));
    }
    execution.notes.push_back(fmt::format("using the CPU: {}", found.why_none));
    return std::nullopt;
  }
  const std::size_t index = options.device.value_or(
      options.ranks != nullptr ? options.ranks->local_rank % std::ssize(found.gpus) : 0);
  if (index >= found.gpus.size()) {
    throw InputError(fmt::format("there is no GPU {}: `curlwave devices` lists the {} here", index,
                                 found.gpus.size()));
  }
  return found.gpus[index];
}

/// The deepest block whose ghosts all come from the next rank's slab.
int depth_within_slabs(const Grid& grid, const Blocking& blocking, int wanted) {
  const int ranks = blocking.share.ranks;
  if (ranks == 1) return wanted;
  const int planes = grid.axes[2].nodes();
  if (const int most = std::max(planes / blocking.reach, 1); ranks > most) {
    throw InputError(fmt::format(
        "the grid has {} plane{} along z, which at most {} rank{} can share, and there are {}. Use "
        "fewer, or turn the scene so that z is its longest axis.",
        planes, planes == 1 ? "" : "s", most, most == 1 ? "" : "s", ranks));
  }
  return std::min(wanted, planes / ranks / blocking.reach);
}

void fit_to_cpu(const Grid& grid, const ExecutionOptions& options, Execution& execution) {
  execution.instruction_set = options.instruction_set.value_or(cpu::instruction_sets().back());
  execution.blocking.lanes = with_real(options.precision, [&](auto zero) {
    return cpu::kernels_for<decltype(zero)>(execution.instruction_set).lanes;
  });
  Blocking& blocking = execution.blocking;
  const int wanted =
      options.depth.value_or(cpu::preferred_depth(grid, blocking.reach, blocking.share.ranks));
  blocking.depth = depth_within_slabs(grid, blocking, execution.blocked ? wanted : 1);
}

/// Such a grid stays in the GPU's cache, or makes tiles that are mostly halo.
bool splits_faster(const Grid& grid, int ranks) {
  constexpr double kFewestCellsToBlock = 1.1e6;
  return grid.cell_count() / ranks < kFewestCellsToBlock ||
         std::any_of(grid.axes.begin(), grid.axes.end(),
                     [](const GridAxis& axis) { return axis.collapsed(); });
}

void fit_to_gpu(const Scene& scene, const ExecutionOptions& options, double free,
                Execution& execution) {
  const cuda::Gpu& gpu = *execution.gpu;
  const int real_bytes = bytes_of(options.precision);
  execution.blocking.lanes = kPackBytes / real_bytes;
  const Grid grid = make_grid(scene);
  const int ranks = execution.blocking.share.ranks;
  const int wanted = execution.blocked ? options.depth.value_or(kDeepestTileBlock) : 1;
  execution.blocking.depth =
      tile_depth_within(depth_within_slabs(grid, execution.blocking, wanted));
  if (!execution.blocked) return;
  const bool may_split = options.schedule == ScheduleKind::kAuto;
  const auto split_because = [&](const std::string& reason) {
    if (!may_split) throw MachineError(reason + "; use --schedule split");
    execution.notes.push_back("using the split schedule: " + reason);
    execution.blocked = false;
    if (ranks == 1) execution.blocking.depth = 1;  // a neighbour may still take blocks
  };

  if (may_split && splits_faster(grid, ranks)) {
    return split_because("it is the faster on a small or flat grid");
  }
  const double two_copies = memory_need(scene, execution.blocking, options.precision, 2).device;
  if (two_copies > free) {
    if (!may_split) return;  // the shortfall is reported with the cell size that would fit
    return split_because(fmt::format("two copies of the fields take {}, and the GPU has {} free",
                                     describe_bytes(two_copies), describe_bytes(free)));
  }
  execution.tile_limits = {gpu.multiprocessors, options.shared_bytes.value_or(gpu.shared_bytes),
                           real_bytes, execution.blocking.depth, gpu.starts_kernels_early()};
  execution.tiles = plan_tiles(make_layout(grid, execution.blocking), execution.tile_limits);
  if (execution.tiles.empty()) split_because("no tile fits this GPU's shared memory");
}

MemoryNeed need_of(const Scene& scene, const Execution& execution) {
  const int copies = execution.gpu ? 1 + static_cast<int>(execution.blocked) : 0;
  return memory_need(scene, execution.blocking, execution.precision, copies);
}

}  // namespace

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "CPU";
}

int default_threads(const Ranks* ranks) {
  if (ranks == nullptr) return omp_get_max_threads();
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks->local_count;
  return std::clamp(share, 1, omp_get_max_threads());
}

void set_default_threads(int threads) { omp_set_num_threads(threads); }

std::string Execution::device_name() const {
  if (gpu) return gpu->name;
  return fmt::format("{}, {}, {} thread{}", cpu_name(), cpu::name_of(instruction_set), threads,
                     threads == 1 ? "" : "s");
}

Execution choose_execution(const Scene& scene, const ExecutionOptions& options) {
  // The driver takes some for the kernels' code and stacks.
  constexpr double kDriverReserve = 96e6;
  Execution execution{options};
  if (options.ranks != nullptr)
    execution.blocking.share = {options.ranks->rank, options.ranks->count};
  execution.precision = options.precision;
  execution.threads = options.threads.value_or(default_threads(options.ranks));
  execution.blocked = options.schedule != ScheduleKind::kSplit;
  execution.blocking.reach = step_reach(scene);
  execution.gpu = choose_gpu(options, execution);
  const auto need = [&](const Scene& sized) { return need_of(sized, execution); };
  if (execution.gpu) {
    const double free = options.device_bytes.value_or(
        std::max(static_cast<double>(cuda::free_bytes(*execution.gpu)) - kDriverReserve, 0.0));
    execution.free_device_bytes = free;
    fit_to_gpu(scene, options, free, execution);
    execution.shortfall = shortfall(
        scene, [&](const Scene& sized) { return need(sized).device; }, free, "GPU memory");
  } else {
    fit_to_cpu(make_grid(scene), options, execution);
  }
  if (!execution.shortfall) {
    const int sharers = options.ranks != nullptr ? options.ranks->local_count : 1;
    execution.shortfall = shortfall(
        scene, [&](const Scene& sized) { return need(sized).host; }, free_host_memory() / sharers,
        sharers > 1 ? "memory for each rank" : "memory");
  }
  execution.memory = need(scene);
  return execution;
}

bool has_room_for(const Execution& execution, const Scene& scene) {
  const MemoryNeed need = need_of(scene, execution);
  return need.device <= execution.memory.device && need.host <= execution.memory.host;
}

bool fits_with_ease(const Execution& execution) {
  return execution.blocking.share.ranks == 1 && 2 * execution.memory.host < free_host_memory() &&
         (!execution.gpu ||
          2 * execution.memory.device < static_cast<double>(cuda::free_bytes(*execution.gpu)));
}

}  // namespace curlwave
