// Every schedule against the plainest one.

#include <cstdlib>

#include "solver/physics/constants.hpp"
#include "solver/run/repeatability.hpp"
#include "solver/run/state_transfer.hpp"
#include "tests/support/recording.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/schedules.hpp"
#include "tests/support/thread_ranks.hpp"

namespace curlwave::testing {
namespace {

/// All that a checkpoint holds.
std::vector<double> state_of(const Simulation& simulation) {
  std::vector<double> values;
  for (const StatePiece& piece : all_pieces(simulation.plan())) {
    const Bytes bytes = simulation.state().read(piece);
    with_real(simulation.execution().precision, [&](auto zero) {
      const auto* const first = reinterpret_cast<const decltype(zero)*>(bytes.data());
      values.insert(values.end(), first, first + bytes.size() / sizeof zero);
    });
  }
  return values;
}

void expect_same(const Scene& scene, const ExecutionOptions& options,
                 const ExecutionOptions& reference) {
  const auto expected = simulate(scene, reference);
  const auto actual = simulate(scene, options);
  const Recording expected_samples = record(*expected);
  const Recording actual_samples = record(*actual);
  ASSERT_EQ(expected_samples.outcome.ending, Ending::kCompleted);
  ASSERT_EQ(first_difference(*expected, *actual), std::nullopt);
  EXPECT_EQ(actual->state().field_hash(), expected->state().field_hash());
  EXPECT_TRUE(state_of(*actual) == state_of(*expected));
  EXPECT_EQ(actual->energy(), expected->energy());
  EXPECT_EQ(actual_samples.outcome.energy_ratio, expected_samples.outcome.energy_ratio);
  EXPECT_TRUE(actual_samples.monitors == expected_samples.monitors);
}

void expect_same_as_plain(const Scene& scene, const ExecutionOptions& options) {
  expect_same(scene, options, plain(options.precision));
}

/// CURLWAVE_SEEDS asks for a longer or a shorter search.
int seed_count() {
  const char* const text = std::getenv("CURLWAVE_SEEDS");
  return text != nullptr ? std::stoi(text) : 60;
}

class SameBits : public ScheduleTest {};

ExecutionOptions varied_by(int seed, ExecutionOptions options) {
  const auto sets = cpu::instruction_sets();
  options.precision = seed % 3 == 0 ? Precision::kDouble : Precision::kSingle;
  options.threads = 1 + seed % 5;
  options.instruction_set = sets[seed / 3 % sets.size()];
  if (seed % 2 == 0) options.depth = 1 + seed / 2 % 13;
  if (seed % 7 == 0) options.shared_bytes = 160 << 10;  // as on a smaller card
  return options;
}

TEST_P(SameBits, OnRandomScenes) {
  for (int seed = 1; seed <= seed_count(); ++seed) {
    SCOPED_TRACE(::testing::Message() << "seed " << seed);
    expect_same_as_plain(random_scene(seed), varied_by(seed, options()));
  }
}

TEST_P(SameBits, OnAnyNumberOfRanks) {
  constexpr std::array kCounts{2, 3, 5, 2, 4, 3, 8};
  for (int seed = 1001; seed <= 1000 + seed_count() / 2; ++seed) {
    const Scene scene = random_scene(seed);
    const int count = std::min(kCounts[seed / 2 % kCounts.size()],
                               make_grid(scene).axes[2].nodes() / step_reach(scene));
    if (count < 2) continue;
    SCOPED_TRACE(::testing::Message() << "seed " << seed << " on " << count << " ranks");
    with_ranks(count, scene, [&](Ranks& ranks) {
      ExecutionOptions shared = varied_by(seed, options());
      shared.ranks = &ranks;
      shared.threads = 1 + seed % 2;
      expect_same_as_plain(scene, shared);
    });
  }
}

TEST_P(SameBits, WherePolesFillMuchOfTheGrid) {
  const std::array poles{Pole::drude(60e9, 5e9), Pole::lorentz(2, 40e9, 1e9),
                         Pole::debye(5, 8e-12)};
  for (int seed = 2001; seed <= 2000 + seed_count() / 2; ++seed) {
    SCOPED_TRACE(::testing::Message() << "seed " << seed);
    Scene scene = random_scene(seed);
    const Point size = *scene.domain.size;
    add_object(scene, Box::around(scaled(size, 0.1), scaled(size, seed % 2 == 0 ? 3 : 0.9)),
               {.permittivity = 2, .poles = {poles.begin() + seed % 3, poles.end()}});
    std::rotate(scene.objects.begin(), scene.objects.end() - 1, scene.objects.end());
    ExecutionOptions tiled = options();
    tiled.precision = seed % 5 == 0 ? Precision::kDouble : Precision::kSingle;
    tiled.forces_tiled_poles = true;
    if (seed % 4 != 0 || make_grid(scene).axes[2].nodes() < 16) {
      expect_same_as_plain(scene, tiled);
      continue;
    }
    with_ranks(2, scene, [&](Ranks& ranks) {
      tiled.ranks = &ranks;
      expect_same_as_plain(scene, tiled);
    });
  }
}

TEST_P(SameBits, WherePolesFillOnlyOneOfThreeRanks) {
  Scene scene = box_scene({21, 18, 60}, kMm, Side::kPec);
  add_object(scene, Box{{-1, -1, 18.3 * kMm}, {1, 1, 1}},
             {.permittivity = 3, .poles = {Pole::lorentz(2, 40e9, 1e9)}});
  scene.sources.push_back({.position = {3 * kMm, 0, 9 * kMm}, .waveform = Waveform::ricker(30e9)});
  scene.run.length = Duration{63};
  ExecutionOptions tiled = options();
  tiled.forces_tiled_poles = true;
  with_ranks(3, scene, [&](Ranks& ranks) {
    tiled.ranks = &ranks;
    expect_same_as_plain(scene, tiled);
  });
}

TEST_P(SameBits, WithEveryAllocationPoisoned) {
  setenv("CURLWAVE_POISON", "1", 1);
  for (int seed = 101; seed <= 108; ++seed) expect_same_as_plain(random_scene(seed), options());
  unsetenv("CURLWAVE_POISON");
}

TEST_P(SameBits, WhereTheWaveFrontFadesIntoDenormals) {
  Scene scene = box_scene({150, 9, 7}, kMm, Side::kPmc);
  scene.sources.push_back({.position = {-70 * kMm, 0, 0}, .waveform = Waveform::ricker(15e9)});
  scene.run.length = Duration{130};
  expect_same_as_plain(scene, options());
}

TEST_P(SameBits, WithTenThousandDipolesInOneTile) {
  Scene scene = box_scene({9, 8, 7}, kMm, Side::kPec);
  for (int i = 0; i < 10000; ++i) {
    scene.sources.push_back({.position = {(i % 23 - 11) * 0.3 * kMm, (i % 19 - 9) * 0.3 * kMm,
                                          (i % 17 - 8) * 0.3 * kMm},
                             .field = i % 2 == 0 ? kE : kH,
                             .waveform = Waveform::ricker(20e9),
                             .delay = i * 1e-15});
  }
  scene.run.length = Duration{9};
  expect_same_as_plain(scene, options());
}

TEST_P(SameBits, WithSeventyThousandMaterials) {
  constexpr Index3 kCells{40, 35, 50};
  Scene scene = box_scene(kCells, kMm, Side::kPec);
  scene.domain.center = {20 * kMm, 17.5 * kMm, 25 * kMm};
  for (int i = 0; i < 70000; ++i) {
    const Index3 at = cell_at({Range{0, kCells[0]}, Range{0, kCells[1]}, Range{0, kCells[2]}}, i);
    const Point center{(at[0] + 0.5) * kMm, (at[1] + 0.5) * kMm, (at[2] + 0.5) * kMm};
    add_object(scene, Box::around(center, {kMm, kMm, kMm}), {.permittivity = 1 + i * 1e-4});
  }
  scene.domain.subpixel = Subpixel::kNone;
  scene.initial = {.center = scene.domain.center, .width = {20 * kMm, 20 * kMm, 20 * kMm}};
  scene.run.length = Duration{5};
  expect_same_as_plain(scene, options());
}

CURLWAVE_ON_EVERY_SCHEDULE(SameBits);

class SameBitsWithGpu : public GpuTest {};

TEST_F(SameBitsWithGpu, WhereTripsAndRepairsOverlap) {
  for (const Side side : {Side::kPml, Side::kPeriodic}) {
    for (const Subpixel subpixel : {Subpixel::kDiagonal, Subpixel::kTensor}) {
      Scene scene = box_scene({204, 171, 157}, kMm, side);
      scene.domain.subpixel = subpixel;
      add_object(scene, Sphere{{71 * kMm, -60 * kMm, 45 * kMm}, 29 * kMm}, {.permittivity = 4});
      scene.sources.push_back(
          {.position = {-101 * kMm, 84 * kMm, -77 * kMm}, .waveform = Waveform::continuous(20e9)});
      scene.monitors = {probe_at({100 * kMm, -85 * kMm, 78 * kMm})};
      scene.run.length = Duration{603};
      expect_same(scene, {.backend = Backend::kCuda, .schedule = ScheduleKind::kBlocked},
                  {.backend = Backend::kCuda, .schedule = ScheduleKind::kSplit});
    }
  }
}

TEST_F(SameBitsWithGpu, WhereTilesStepPoles) {
  for (const Side side : {Side::kPml, Side::kPeriodic}) {
    for (const double top : {10 * kMm, 1.0}) {
      Scene scene = box_scene({132, 101, 97}, kMm, side);
      add_object(scene, Box{{-1, -1, -1}, {1, 1, top}},
                 {.permittivity = 3, .poles = {Pole::lorentz(2, 40e9, 1e9)}});
      scene.sources.push_back(
          {.position = {-65 * kMm, 49 * kMm, -47 * kMm}, .waveform = Waveform::continuous(20e9)});
      scene.run.length = Duration{303};
      const ExecutionOptions blocked{.backend = Backend::kCuda, .schedule = ScheduleKind::kBlocked};
      EXPECT_EQ(simulate(scene, blocked)->execution().tiles.at(0).pole_blocks, 2);
      expect_same(scene, blocked, {.backend = Backend::kCuda, .schedule = ScheduleKind::kSplit});
    }
  }
}

}  // namespace
}  // namespace curlwave::testing
