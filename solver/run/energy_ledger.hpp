#pragma once

#include <algorithm>
#include <cmath>

namespace curlwave {

/// Tracks the energy in the grid against what the sources could have put there.
///
/// Without gain, the root of the energy is a norm that stepping never raises. So it cannot exceed
/// its value at any earlier check plus the norms of all that was injected since, even in a
/// resonator driven exactly on resonance.
struct EnergyLedger {
  double latest = 0;
  double peak = 0;
  double allowed_root = 0;

  static EnergyLedger starting_at(double energy) { return {energy, energy, std::sqrt(energy)}; }

  void inject(double norm) { allowed_root += norm; }

  /// The measured energy pairs E with an H half a step older, so it swings about the conserved one,
  /// the more so the nearer the time step is to its limit.
  bool could_explain(double energy, double courant_fraction) const {
    constexpr double kSafety = 10;
    // The PML's memory holds energy that is not measured, and may hand a little back.
    constexpr double kFloor = 1e-6;
    const double s = std::min(courant_fraction, 0.9999);
    const double swing = (1 + s) / (1 - s);
    return energy <= kSafety * swing * std::max(allowed_root * allowed_root, kFloor * peak);
  }

  void record(double energy) {
    latest = energy;
    peak = std::max(peak, energy);
    allowed_root = std::min(allowed_root, std::sqrt(energy));
  }

  double ratio() const { return peak > 0 ? latest / peak : 0; }
};

}  // namespace curlwave
