#pragma once

#include <string>
#include <string_view>

#include "solver/base/types.hpp"

namespace curlwave {

/// Four digits and an SI prefix, as in "76.26 as".
std::string with_prefix(double value, std::string_view unit);

std::string describe_bytes(double bytes);

/// A position in multiples of `length_unit`, as in "[1, 0.5, -2]".
std::string describe_position(const Point& position, double length_unit);

/// "Ex" to "Hz", for a slot of a cell.
std::string component_name(int slot);

}  // namespace curlwave
