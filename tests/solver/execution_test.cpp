// Tiles, memory and the choice of schedule.

#include <fstream>

#include "io/files/files.hpp"
#include "io/yaml/quantity.hpp"
#include "solver/analysis/patch.hpp"
#include "solver/base/errors.hpp"
#include "solver/base/text.hpp"
#include "tests/support/recording.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/schedules.hpp"

namespace curlwave::testing {
namespace {

Scene sphere_in_cube(int cells) {
  Scene scene = box_scene({cells - 20, cells - 20, cells - 20}, kMm, Side::kPml);
  add_object(scene, Sphere{{0.3 * kMm, 0.1 * kMm, 0.2 * kMm}, cells * kMm / 4},
             {.permittivity = 4});
  return scene;
}

TEST(Memory, StaysWithinItsBudgetACell) {
  const Scene scene = sphere_in_cube(512);
  const double cells = make_grid(scene).cell_count();
  EXPECT_LT(memory_need(scene, {4, 4}, Precision::kSingle, 2).device / cells, 60);
  EXPECT_LT(memory_need(scene, {1, 4}, Precision::kSingle, 1).device / cells, 30);
}

TEST(Memory, IsCountedBeyondThirtyTwoBits) {
  const Layout layout = make_layout(make_grid(sphere_in_cube(1300)), {1, 4});
  EXPECT_GT(layout.fields.offset(1299, 1299, 1299), 6 * std::int64_t{1299} * 1300 * 1300);
  EXPECT_LT(layout.fields.offset(1299, 1299, 1299), layout.size);
}

class MemoryEstimate : public ScheduleTest {};

TEST_P(MemoryEstimate, IsWithinFivePercent) {
  const auto simulation = simulate(sphere_in_cube(140), options());
  const Execution& execution = simulation->execution();
  const Media& media = simulation->plan().media;
  const auto on_host = media.interfaces.nodes.items.size() * sizeof(InterfaceNode) +
                       media.interfaces.junctions.items.size() * sizeof(Junction) +
                       media.runs.size() * sizeof(RunWord) +
                       media.tables[kE].mixed.size() * sizeof(double);
  const auto used = static_cast<double>(simulation->state().bytes() + on_host);
  EXPECT_NEAR((execution.memory.device + execution.memory.host) / used, 1, 0.05);
}

TEST_P(MemoryEstimate, RefusesASceneWithACellSizeThatFits) {
  Scene scene = sphere_in_cube(20000);
  const std::string message = choose_execution(scene, options()).shortfall.value_or("");
  ASSERT_NE(message.find("is free. Cells of "), std::string::npos) << message;
  EXPECT_THROW(simulate(scene, options()), MachineError);
  const std::size_t start = message.find("Cells of ") + 9;
  const double cell = io::parse_quantity(message.substr(start, message.find(" would") - start),
                                         io::Dimension::kLength);
  scene.domain.cell = {cell, cell, cell};
  EXPECT_EQ(choose_execution(scene, options()).shortfall, std::nullopt);
}

CURLWAVE_ON_EVERY_SCHEDULE(MemoryEstimate);

TEST(Memory, HeedsTheTightestControlGroup) {
  const io::ScratchFolder root;
  const auto put = [&](const std::string& name, const std::string& text) {
    io::make_folders((root.path() / name).parent_path());
    io::replace_file(root.path() / name, text);
  };
  put("proc/meminfo", "MemTotal: 900000 kB\nMemAvailable: 800000 kB\n");
  EXPECT_EQ(free_host_memory(root.path()), 800000 * 1024.0);
  put("proc/self/cgroup", "0::/job/step\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  put("sys/fs/cgroup/job/memory.max", "5000000\n");
  put("sys/fs/cgroup/job/memory.current", "3000000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 2000000\ninactive_file 1000000\n");
  EXPECT_EQ(free_host_memory(root.path()), 3e6);
  put("proc/self/cgroup", "4:memory:/old\n");
  put("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "2000000\n");
  EXPECT_EQ(free_host_memory(root.path()), 2e6);
}

TEST_F(GpuTest, AutoSplitsWhenTwoCopiesDoNotFitAndSaysSo) {
  const Scene scene = sphere_in_cube(110);
  EXPECT_TRUE(choose_execution(scene, {}).blocked);
  const Execution tight = choose_execution(scene, {.device_bytes = 73e6});
  EXPECT_FALSE(tight.blocked);
  EXPECT_EQ(tight.shortfall, std::nullopt);
  ASSERT_EQ(tight.notes.size(), 1);
  EXPECT_NE(tight.notes[0].find("split"), std::string::npos);
  EXPECT_NE(
      choose_execution(scene, {.schedule = ScheduleKind::kBlocked, .device_bytes = 73e6}).shortfall,
      std::nullopt);
}

TEST_F(GpuTest, MemoryUseIsFlatOverManyRuns) {
  Scene scene = sphere_in_cube(64);
  scene.run.length = Duration{5};
  scene.monitors.push_back(probe_at({}));
  record(scene, {});
  const cuda::Gpu gpu = cuda::find_gpus().gpus[0];
  const std::size_t free = cuda::free_bytes(gpu);
  for (int run = 0; run < 20; ++run) record(scene, {});
  EXPECT_EQ(cuda::free_bytes(gpu), free);
}

TEST_F(GpuTest, EveryKernelFitsItsLaunchBounds) {
  for (const cuda::KernelUsage& kernel : cuda::kernel_usage(cuda::find_gpus().gpus[0])) {
    EXPECT_LE(kernel.registers * kernel.threads * kernel.blocks, 65536) << kernel.name;
    EXPECT_GT(kernel.occupancy, 0) << kernel.name;
  }
}

/// A source and a probe near the high corner, for too few steps to feel the low sides.
Scene far_corner(const Index3& cells) {
  Scene scene = box_scene(cells, 1.0 / 1024, Side::kPml);  // so that positions round alike
  for (int a = 0; a < 3; ++a) scene.domain.center[a] = -(*scene.domain.size)[a] / 2;
  scene.sources.push_back(
      {.position = {-3.25 / 1024, -2.5 / 1024, -4.0 / 1024}, .waveform = Waveform::ricker(3e10)});
  scene.monitors.push_back(probe_at({-1.5 / 1024, -5.75 / 1024, -2.25 / 1024}));
  scene.run.length = Duration{40};
  return scene;
}

TEST_F(GpuTest, FarCornerOfAHugeGridMatchesASmallOne) {
  const Recording expected = record(far_corner({60, 60, 60}), on_cpu(Precision::kSingle));
  // Over 2^31 cells, which only split can hold; and over 2^32 values, blocked.
  for (const int cells : {1280, 900}) {
    const Scene scene = far_corner({cells, cells, cells});
    if (const auto shortfall = choose_execution(scene, {}).shortfall) GTEST_SKIP() << *shortfall;
    EXPECT_TRUE(record(scene, {}).monitors == expected.monitors) << cells;
  }
}

}  // namespace
}  // namespace curlwave::testing
