#pragma once

#include <cstdint>

#include "solver/scene/scene.hpp"

namespace curlwave::testing {

inline constexpr double kMm = 1e-3;

/// An empty scene of cubic cells about the origin, with one kind of side all round. `cells` leaves
/// out the PML, and 0 makes an axis flat.
Scene box_scene(const Index3& cells, double cell, Side side);

/// Adds a material of its own for the object.
void add_object(Scene& scene, const Shape& shape, const Material& material);

Monitor probe_at(const Point& position);

/// A lopsided scene with a bit of everything. Its sizes favour those that catch edge cases.
Scene random_scene(std::uint32_t seed);

}  // namespace curlwave::testing
