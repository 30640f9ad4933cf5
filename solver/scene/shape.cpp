#include "solver/scene/shape.hpp"

#include <algorithm>
#include <cmath>

namespace curlwave {
namespace {

Box bounds_of(const Box& box) { return box; }

Box bounds_of(const Sphere& sphere) {
  const double diameter = 2 * sphere.radius;
  return Box::around(sphere.center, {diameter, diameter, diameter});
}

void move(Box& box, int axis, double distance) {
  box.low[axis] += distance;
  box.high[axis] += distance;
}

void move(Sphere& sphere, int axis, double distance) { sphere.center[axis] += distance; }

bool holds(const Box& box, const Point& point, double margin) {
  for (int a = 0; a < 3; ++a) {
    if (point[a] < box.low[a] - margin || point[a] > box.high[a] + margin) return false;
  }
  return true;
}

bool holds(const Sphere& sphere, const Point& point, double margin) {
  double distance_squared = 0;
  for (int a = 0; a < 3; ++a) distance_squared += square(point[a] - sphere.center[a]);
  return std::sqrt(distance_squared) <= sphere.radius + margin;
}

Overlap classify(const Box& box, const Box& voxel) {
  bool whole = true;
  for (int a = 0; a < 3; ++a) {
    if (voxel.high[a] <= box.low[a] || voxel.low[a] >= box.high[a]) return Overlap::kNone;
    whole = whole && voxel.low[a] >= box.low[a] && voxel.high[a] <= box.high[a];
  }
  return whole ? Overlap::kWhole : Overlap::kPartial;
}

Overlap classify(const Sphere& sphere, const Box& voxel) {
  double nearest = 0;
  double farthest = 0;
  for (int a = 0; a < 3; ++a) {
    const double low = voxel.low[a] - sphere.center[a];
    const double high = voxel.high[a] - sphere.center[a];
    nearest += square(std::max({low, -high, 0.0}));
    farthest += square(std::max(-low, high));
  }
  if (nearest >= square(sphere.radius)) return Overlap::kNone;
  return farthest <= square(sphere.radius) ? Overlap::kWhole : Overlap::kPartial;
}

double covered_share(double low, double high, const Box& voxel, int axis) {
  const double length = std::min(high, voxel.high[axis]) - std::max(low, voxel.low[axis]);
  return std::max(length, 0.0) / voxel.size(axis);
}

double fraction(const Box& box, const Box& voxel) {
  double share = 1;
  for (int a = 0; a < 3; ++a) share *= covered_share(box.low[a], box.high[a], voxel, a);
  return share;
}

/// Weights in proportion to the squared normal.
Point normal_weights(const Box& box, const Box& voxel) {
  Point weights{};
  for (int a = 0; a < 3; ++a) {
    // At an edge, the face that leaves the thinner layer in the voxel counts for more.
    const double share = covered_share(box.low[a], box.high[a], voxel, a);
    weights[a] = share > 0 ? (1 - share) / share : 0;
  }
  return weights;
}

Point normal_weights(const Sphere& sphere, const Box& voxel) {
  Point weights{};
  for (int a = 0; a < 3; ++a) weights[a] = square(voxel.middle(a) - sphere.center[a]);
  return weights;
}

/// Exact chords along the axis that cuts the voxel most squarely, on a small lattice across it.
double fraction(const Sphere& sphere, const Box& voxel) {
  constexpr int kRays = 8;
  Point reach = normal_weights(sphere, voxel);
  for (int a = 0; a < 3; ++a) reach[a] *= square(voxel.size(a));
  const int along = static_cast<int>(std::max_element(reach.begin(), reach.end()) - reach.begin());

  const Box limits = bounds_of(sphere);
  std::array<std::array<double, kRays>, 2> squared_offsets{};
  double weight = 1.0 / (kRays * kRays);
  for (int m = 0; m < 2; ++m) {
    const int a = (along + 1 + m) % 3;
    const double share = covered_share(limits.low[a], limits.high[a], voxel, a);
    const double start = std::max(limits.low[a], voxel.low[a]) - sphere.center[a];
    for (int i = 0; i < kRays; ++i) {
      squared_offsets[m][i] = square(start + (i + 0.5) / kRays * share * voxel.size(a));
    }
    weight *= share;
  }
  double sum = 0;
  for (const double u : squared_offsets[0]) {
    for (const double v : squared_offsets[1]) {
      const double half = std::sqrt(std::max(square(sphere.radius) - u - v, 0.0));
      sum += covered_share(sphere.center[along] - half, sphere.center[along] + half, voxel, along);
    }
  }
  return std::min(sum * weight, 1.0);
}

}  // namespace

Box Box::around(const Point& center, const Point& size) {
  Box box;
  for (int a = 0; a < 3; ++a) {
    box.low[a] = center[a] - size[a] / 2;
    box.high[a] = center[a] + size[a] / 2;
  }
  return box;
}

Box bounds(const Shape& shape) {
  return std::visit([](const auto& s) { return bounds_of(s); }, shape);
}

Shape translated(Shape shape, int axis, double distance) {
  std::visit([&](auto& s) { move(s, axis, distance); }, shape);
  return shape;
}

bool contains(const Shape& shape, const Point& point, double margin) {
  return std::visit([&](const auto& s) { return holds(s, point, margin); }, shape);
}

Overlap overlap(const Shape& shape, const Box& voxel) {
  return std::visit([&](const auto& s) { return classify(s, voxel); }, shape);
}

double filled_fraction(const Shape& shape, const Box& voxel) {
  return std::visit([&](const auto& s) { return fraction(s, voxel); }, shape);
}

Point squared_normal(const Shape& shape, const Box& voxel) {
  Point weights = std::visit([&](const auto& s) { return normal_weights(s, voxel); }, shape);
  const double total = weights[0] + weights[1] + weights[2];
  for (double& weight : weights) weight = total > 0 ? weight / total : 1.0 / 3;
  return weights;
}

}  // namespace curlwave
