#include "solver/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace curlwave {

std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array kPrefixes{"a", "f", "p", "n", "u", "m", "", "k", "M", "G", "T", "P"};
  constexpr int kLowest = -6;
  constexpr int kHighest = kLowest + static_cast<int>(kPrefixes.size()) - 1;
  if (value == 0 || !std::isfinite(value)) return fmt::format("{} {}", value, unit);
  // Values that round up to 1000 take the next prefix.
  const double thousands = std::floor(std::log10(std::abs(value) * 1.00005) / 3);
  const int power = std::clamp(static_cast<int>(thousands), kLowest, kHighest);
  return fmt::format("{:.4g} {}{}", value / std::pow(1000.0, power), kPrefixes[power - kLowest],
                     unit);
}

std::string describe_bytes(double bytes) { return with_prefix(bytes, "B"); }

std::string describe_position(const Point& position, double length_unit) {
  const auto rounded = [&](int axis) {
    const double value = position[axis] / length_unit;
    const double largest = std::sqrt(dot(position, position)) / length_unit;
    return std::abs(value) < 1e-12 * largest ? 0.0 : value;
  };
  return fmt::format("[{:.6g}, {:.6g}, {:.6g}]", rounded(0), rounded(1), rounded(2));
}

std::string component_name(int slot) { return {slot < 3 ? 'E' : 'H', kAxisNames[slot % 3]}; }

}  // namespace curlwave
