#pragma once

#include "solver/plan/grid.hpp"
#include "solver/run/validation.hpp"

namespace curlwave {

inline constexpr int kMostBodies = 1'000'000;

/// Adds the objects' problems. Returns false if there are too many of them to place.
bool validate_objects(const Scene& scene, const Grid& grid, std::vector<Problem>& problems);

/// The remedy for something that lies outside the domain.
std::string describe_domain(const Scene& scene, const Grid& grid);

}  // namespace curlwave
