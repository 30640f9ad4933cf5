#pragma once

#include <numbers>

namespace curlwave {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kLightSpeed = 299792458.0;
inline constexpr double kMu0 = 1.25663706212e-6;
inline constexpr double kEta0 = kMu0 * kLightSpeed;
inline constexpr double kEpsilon0 = 1 / (kEta0 * kLightSpeed);

}  // namespace curlwave
