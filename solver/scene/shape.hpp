#pragma once

#include <variant>

#include "solver/base/types.hpp"

namespace curlwave {

/// An axis-aligned box; its faces may lie at infinity.
struct Box {
  Point low{};
  Point high{};

  static Box around(const Point& center, const Point& size);
  double size(int axis) const { return high[axis] - low[axis]; }
  double middle(int axis) const { return (low[axis] + high[axis]) / 2; }
};

struct Sphere {
  Point center{};
  double radius = 0;
};

using Shape = std::variant<Box, Sphere>;

enum class Overlap { kNone, kPartial, kWhole };

Box bounds(const Shape& shape);
Shape translated(Shape shape, int axis, double distance);

/// `margin` grows the shape, or shrinks it if negative.
bool contains(const Shape& shape, const Point& point, double margin);

/// How much of `voxel` the shape covers. Touching is not covering.
Overlap overlap(const Shape& shape, const Box& voxel);

/// The share of `voxel` inside the shape.
double filled_fraction(const Shape& shape, const Box& voxel);

/// The squared components of the surface's unit normal, in a voxel that the surface cuts.
Point squared_normal(const Shape& shape, const Box& voxel);

}  // namespace curlwave
