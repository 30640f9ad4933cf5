#pragma once

#include "solver/plan/plan.hpp"

namespace curlwave {

/// A node that shares in a dipole's current.
struct DrivenNode {
  Index3 node;
  int component = 0;
  double density = 0;  // of current, for a unit moment
};

/// The live nodes around a dipole, weighted as a probe in its place would read them.
std::vector<DrivenNode> driven_nodes(const Grid& grid, const Dipole& dipole);

/// Turns the sources into injections and the probes into taps, and chooses the field unit. The
/// plan must have its media.
void add_sites(const Scene& scene, Plan& plan);

}  // namespace curlwave
