#pragma once

#include "solver/scene/shape.hpp"

namespace curlwave {

/// Turns a shape about the middle of its bounds, anticlockwise as seen from the tip of the unit
/// vector `axis`. Along an axis where the shape is infinite, `center` stands for the middle.
Shape rotated(const Shape& shape, const Point& center, const Point& axis, double angle);

}  // namespace curlwave
