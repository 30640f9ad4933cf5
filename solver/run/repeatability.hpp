#pragma once

// Shows that repeated runs give the same bits, or finds where they part.

#include "solver/run/time_loop.hpp"

namespace curlwave {

using MakeSimulation = std::function<std::unique_ptr<Simulation>()>;

/// Runs a scene to its end `runs` times. Returns nothing if all agree at every health check and at
/// the end, and otherwise a message that says where they first differ.
std::optional<std::string> find_mismatch(const MakeSimulation& make, int runs);

/// The first node, with x running fastest, whose fields differ; as text with both values.
std::optional<std::string> first_difference(const Simulation& a, const Simulation& b);

}  // namespace curlwave
