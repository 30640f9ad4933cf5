#include <cmath>

#include "solver/physics/constants.hpp"
#include "tests/support/recording.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/schedules.hpp"
#include "tests/support/signals.hpp"

namespace curlwave::testing {
namespace {

/// A pulse of 20 cells a wavelength at the middle, with probes two cells from a face and a corner
/// of a 40-cell cube. 400 steps at c dt = dx / 2.
Scene pulse_in_cube() {
  constexpr double kCellTime = kMm / kLightSpeed;
  std::vector<Waveform::Sample> samples;
  for (int i = 0; i < 800; ++i) {
    const double u = i / 4.0 - 60;
    samples.push_back({i * kCellTime / 4, std::sin(2 * kPi * u / 20) * std::exp(-square(u / 15))});
  }
  Scene scene = box_scene({40, 40, 40}, kMm, Side::kPml);
  scene.sources.push_back(
      {.position = {0, 0, 0.5 * kMm}, .waveform = Waveform::table(samples), .amplitude = 1e-3});
  scene.monitors = {probe_at({18 * kMm, 0, 0.5 * kMm}), probe_at({18 * kMm, 18 * kMm, 17.5 * kMm})};
  scene.run.courant_fraction = std::sqrt(3) / 2;
  scene.run.length = Duration{400};
  return scene;
}

/// The same source in a space so large that no echo returns in time. Two mirror planes make it a
/// quarter of the work, and each doubles a source that lies on it.
Scene pulse_in_open_space() {
  Scene scene = pulse_in_cube();
  scene.domain.size = {115 * kMm, 115 * kMm, 230 * kMm};
  scene.domain.center = {57.5 * kMm, 57.5 * kMm, 0};
  scene.boundaries.sides = {
      {{Side::kPmc, Side::kPec}, {Side::kPmc, Side::kPec}, {Side::kPec, Side::kPec}}};
  scene.sources[0].amplitude /= 4;
  return scene;
}

TEST(Pml, ReflectsLessThanMinus85Decibels) {
  const Recording open = record(pulse_in_open_space(), on_cpu(Precision::kSingle));
  const Recording absorbed = record(pulse_in_cube(), on_cpu(Precision::kSingle));
  for (std::size_t probe = 0; probe < 2; ++probe) {
    const std::vector<double> expected = open.trace(probe, 2);
    std::vector<double> echo = absorbed.trace(probe, 2);
    for (std::size_t i = 0; i < echo.size(); ++i) echo[i] -= expected[i];
    const double decibels = 20 * std::log10(peak_of(echo) / peak_of(expected));
    std::cout << (probe == 0 ? "face: " : "corner: ") << decibels << " dB\n";
    EXPECT_LT(decibels, -85);
  }
}

// Ground that stopped at the PML would send an echo back from its edge.
TEST(Pml, ContinuesWhatTouchesIt) {
  const auto trace = [](int cells) {
    Scene scene = box_scene({cells, 0, 0}, kMm, Side::kPml);
    add_object(scene, Box{{5 * kMm, -1, -1}, {cells * kMm / 2, 1, 1}}, {.permittivity = 4});
    scene.sources.push_back({.waveform = Waveform::ricker(4e9)});
    scene.monitors.push_back(probe_at({10 * kMm, 0, 0}));
    scene.run.length = Duration{400};
    return record(scene, on_cpu()).trace(0, 2);
  };
  const std::vector<double> expected = trace(500);
  std::vector<double> echo = trace(40);
  for (std::size_t i = 0; i < echo.size(); ++i) echo[i] -= expected[i];
  EXPECT_LT(peak_of(echo), 1e-3 * peak_of(expected));
}

TEST(Pml, StaysQuietLongAfterThePulse) {
  Scene scene = box_scene({12, 10, 8}, kMm, Side::kPml);
  scene.boundaries.layer_cells = 6;
  add_object(scene, Box{{-1, -1, -1}, {1, 1, -1.3 * kMm}},
             {.permittivity = 6, .conductivity = 0.01});
  add_object(scene, Box{{-1, -kMm, kMm}, {1, kMm, 2 * kMm}}, {.perfect_conductor = true});
  scene.sources.push_back(
      {.position = {kMm, 3 * kMm, 0}, .waveform = Waveform::pulse({2e9, 12e9})});
  scene.run.length = Duration{20000};
  EXPECT_LT(record(scene, on_cpu(Precision::kSingle)).outcome.energy_ratio, 1e-8);
}

}  // namespace
}  // namespace curlwave::testing
