#include "tests/support/signals.hpp"

#include <algorithm>

#include "solver/physics/constants.hpp"

namespace curlwave::testing {

std::complex<double> spectrum_at(const std::vector<double>& samples, double dt, double frequency) {
  const std::complex<double> turn = std::polar(1.0, 2 * kPi * frequency * dt);
  std::complex<double> sum = 0;
  for (auto sample = samples.rbegin(); sample != samples.rend(); ++sample)
    sum = sum * turn + *sample;
  return sum * dt;
}

double ringing_frequency(std::vector<double> samples, double dt, double guess) {
  // A Gaussian window has no side lobes through which other modes could pull the peak.
  const auto count = static_cast<double>(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] *= std::exp(-std::pow(8 * (static_cast<double>(i) / count - 0.5), 2));
  }
  constexpr int kPoints = 60;
  double best = guess;
  for (int zoom = 0; zoom < 6; ++zoom) {
    const double centre = best;
    const double step = 0.03 * guess / kPoints * std::pow(kPoints / 2.0, -zoom);
    double highest = 0;
    for (int i = -kPoints; i <= kPoints; ++i) {
      const double height = std::abs(spectrum_at(samples, dt, centre + i * step));
      if (height <= highest) continue;
      highest = height;
      best = centre + i * step;
    }
  }
  return best;
}

double peak_of(const std::vector<double>& samples) {
  double peak = 0;
  for (const double sample : samples) {
    if (!(std::abs(sample) <= peak)) peak = std::abs(sample);
    if (std::isnan(peak)) break;
  }
  return peak;
}

}  // namespace curlwave::testing
