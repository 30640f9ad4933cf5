#pragma once

// The medium that each node gets.

#include <span>
#include <vector>

#include "solver/physics/yee.hpp"
#include "solver/plan/placement.hpp"

namespace curlwave {

/// Bodies that may matter somewhere, the uppermost first.
using Bodies = std::span<const Body* const>;

class Geometry {
 public:
  Geometry(const Scene& scene, const Grid& grid);

  /// The uppermost first.
  const std::vector<Body>& bodies() const { return bodies_; }

  /// An interval that holds every voxel of the cell `node` along an axis.
  std::array<double, 2> cell_hull(int axis, int node) const;

  /// The one material that fills `hull`, or -1; `cutting` receives the bodies that matter there.
  int fill_of(const Box& hull, Bodies candidates, std::vector<const Body*>& cutting) const;

  Response<double> bulk_response(Field field, int component, int material) const;
  Response<double> node_response(Field field, int component, const Index3& node,
                                 Bodies candidates) const;

  /// The material at a point; in the PML, at the nearest point of the region of interest.
  int material_at(const Point& point) const;

 private:
  class Mixture;

  Point pulled_inside(Point point) const;
  void add_voxel(const Box& voxel, double weight, Bodies candidates, int splits_left,
                 Mixture& mixture) const;

  const Scene& scene_;
  const Grid& grid_;
  double margin_;
  double omega_;  // at which conductors are averaged
  std::vector<Body> bodies_;
};

}  // namespace curlwave
