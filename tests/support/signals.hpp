#pragma once

#include <complex>
#include <vector>

namespace curlwave::testing {

/// The Fourier transform, for exp(-iwt), of samples `dt` apart from time 0.
std::complex<double> spectrum_at(const std::vector<double>& samples, double dt, double frequency);

/// The frequency within 3% of `guess` at which a windowed trace's spectrum peaks.
double ringing_frequency(std::vector<double> samples, double dt, double guess);

double peak_of(const std::vector<double>& samples);

}  // namespace curlwave::testing
