#include "solver/plan/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "solver/physics/constants.hpp"

namespace curlwave {
namespace {

using Interval = std::array<double, 2>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Voxel faces and snapped object faces come from this one expression, so they meet exactly.
double half_plane(const GridAxis& axis, double halves) {
  return axis.low + halves * (axis.spacing / 2);
}

double snapped(const GridAxis& axis, double face, bool conductor) {
  if (std::isinf(face)) return face;
  const double halves = (face - axis.low) / (axis.spacing / 2);
  // Only a grid plane holds tangential E, so a conductor's faces go to the nearest.
  if (conductor) return half_plane(axis, 2 * std::floor(halves / 2 + 0.5 + kSnapTolerance));
  const double nearest = std::round(halves);
  return std::abs(halves - nearest) < 2 * kSnapTolerance ? half_plane(axis, nearest) : face;
}

Box fitted(Box box, const Grid& grid, bool conductor) {
  for (int a = 0; a < 3; ++a) {
    const GridAxis& axis = grid.axes[a];
    const double skin = 3 * axis.tolerance();
    if (!axis.flat()) {
      box.low[a] = snapped(axis, box.low[a], conductor);
      box.high[a] = snapped(axis, box.high[a], conductor);
    }
    if (conductor || axis.flat()) {
      box.low[a] -= skin;
      box.high[a] += skin;
    }
    const bool from_low = box.low[a] <= axis.low + skin / 2;
    const bool to_high = box.high[a] >= axis.high - skin / 2;
    if (axis.periodic() && !(from_low && to_high)) continue;
    if (from_low) box.low[a] = -kInfinity;
    if (to_high) box.high[a] = kInfinity;
  }
  return box;
}

/// The region of interest, a hair inside its faces.
Interval inner_interval(const GridAxis& axis) {
  if (axis.flat()) return {axis.low - axis.tolerance(), axis.low + axis.tolerance()};
  return {axis.low + axis.tolerance(), axis.high - axis.tolerance()};
}

/// The one or two stretches of the region of interest that a node stands for along an axis.
struct Spans {
  std::array<Interval, 2> parts{};
  int count = 1;
};

Spans spans_of(const GridAxis& axis, int node, bool staggered) {
  const auto [first, last] = inner_interval(axis);
  if (axis.collapsed()) return {{Interval{first, last}}};
  const int middle = 2 * (node - axis.layer[0]) + (staggered ? 1 : 0);
  const double high = half_plane(axis, middle + 1);
  if (axis.periodic() && middle == 0) {
    return {{Interval{first, high}, Interval{half_plane(axis, 2 * axis.cells - 1), last}}, 2};
  }
  // In the PML this leaves a sliver at the face, which so continues through the layer.
  return {{Interval{std::clamp(half_plane(axis, middle - 1), first, last - axis.tolerance()),
                    std::clamp(high, first + axis.tolerance(), last)}}};
}

/// Where to cut a voxel that several bodies cross: on a box's face, which is exact, or else in
/// half.
std::pair<int, double> best_cut(const Box& voxel, Bodies bodies) {
  for (const Body* body : bodies) {
    const Box* box = std::get_if<Box>(&body->shape);
    if (box == nullptr || body->conductor || overlap(*box, voxel) != Overlap::kPartial) continue;
    for (int a = 0; a < 3; ++a) {
      for (const double face : {box->low[a], box->high[a]}) {
        if (face > voxel.low[a] && face < voxel.high[a]) return {a, face};
      }
    }
  }
  int longest = 0;
  for (int a = 1; a < 3; ++a) {
    if (voxel.size(a) > voxel.size(longest)) longest = a;
  }
  return {longest, voxel.middle(longest)};
}

}  // namespace

std::vector<Body> place_object(const Scene& scene, const Grid& grid, const Object& object) {
  const bool conductor = scene.materials[object.material].perfect_conductor;
  std::vector<Shape> images{object.shape};
  if (const Box* box = std::get_if<Box>(&object.shape)) images = {fitted(*box, grid, conductor)};
  const Box extent = bounds(images.front());
  const Box given = bounds(object.shape);
  for (int a = 0; a < 3; ++a) {
    const GridAxis& axis = grid.axes[a];
    const auto [first, last] = inner_interval(axis);
    const double reach = conductor || axis.flat() ? 3 * axis.tolerance() : 0;
    if (given.high[a] + reach <= first || given.low[a] - reach >= last) return {};
    // A box as long as the period is cut at the sides: it was drawn to reach beyond them.
    const double period = axis.high - axis.low;
    const double longest = std::holds_alternative<Box>(object.shape) ? period : 2 * period;
    if (!axis.periodic() || extent.size(a) >= longest) continue;
    const std::size_t originals = images.size();
    for (const double shift : {-2 * period, -period, period, 2 * period}) {
      if (extent.high[a] + shift <= first || extent.low[a] + shift >= last) continue;
      for (std::size_t i = 0; i < originals; ++i) images.push_back(translated(images[i], a, shift));
    }
  }
  std::vector<Body> bodies;
  bodies.reserve(images.size());
  for (const Shape& image : images) {
    bodies.push_back({image, bounds(image), object.material, conductor});
  }
  return bodies;
}

/// The media in one voxel, averaged as layers: in series along the normal, in parallel across it.
class Geometry::Mixture {
 public:
  Mixture(const Geometry& geometry, Field field) : geometry_(geometry), field_(field) {}

  void add(int material, double share) {
    if (share <= 0) return;
    const Material& medium = geometry_.scene_.materials[material];
    const std::complex<double> constant =
        field_ == kH ? medium.permeability
                     : std::complex{medium.permittivity,
                                    medium.conductivity / (geometry_.omega_ * kEpsilon0)};
    mixed_ = mixed_ || (material_ >= 0 && constant != last_);
    material_ = material;
    last_ = constant;
    mean_ += share * constant;
    mean_inverse_ += share / std::norm(constant) * std::conj(constant);
  }

  void offer_normal(const Point& squared) {
    if (!squared_normal_) squared_normal_ = squared;
  }

  Response<double> response(int component) const {
    if (!mixed_) return geometry_.bulk_response(field_, material_);
    const double along = squared_normal_.value_or(Point{})[component];
    const std::complex<double> constant = 1.0 / (along * mean_inverse_ + (1 - along) / mean_);
    return response_of(constant.real(), constant.imag() * geometry_.omega_ * geometry_.grid_.dt);
  }

 private:
  const Geometry& geometry_;
  Field field_;
  int material_ = -1;
  bool mixed_ = false;
  std::complex<double> last_;
  std::complex<double> mean_;
  std::complex<double> mean_inverse_;
  std::optional<Point> squared_normal_;
};

Geometry::Geometry(const Scene& scene, const Grid& grid)
    : scene_(scene), grid_(grid), margin_(4 * kSnapTolerance * grid.largest_spacing()) {
  constexpr double kUsualStepsPerPeriod = 40;
  const std::optional<Band> band = excited_band(scene);
  omega_ = 2 * kPi * (band ? band->middle() : 1 / (kUsualStepsPerPeriod * grid.dt));
  for (auto object = scene.objects.rbegin(); object != scene.objects.rend(); ++object) {
    const std::vector<Body> placed = place_object(scene, grid, *object);
    bodies_.insert(bodies_.end(), placed.begin(), placed.end());
  }
}

std::array<double, 2> Geometry::cell_hull(int axis, int node) const {
  const Spans on_plane = spans_of(grid_.axes[axis], node, false);
  const Spans midway = spans_of(grid_.axes[axis], node, true);
  return {std::min(on_plane.parts[0][0], midway.parts[0][0]),
          std::max(on_plane.parts[on_plane.count - 1][1], midway.parts[0][1])};
}

int Geometry::fill_of(const Box& hull, Bodies candidates, std::vector<const Body*>& cutting) const {
  cutting.clear();
  for (const Body* body : candidates) {
    const Overlap covered = overlap(body->shape, hull);
    if (covered == Overlap::kNone) continue;
    if (covered == Overlap::kWhole && cutting.empty()) return body->material;
    cutting.push_back(body);
    if (covered == Overlap::kWhole && !body->conductor) break;
  }
  return cutting.empty() ? scene_.domain.background : -1;
}

Response<double> Geometry::bulk_response(Field field, int material) const {
  const Material& medium = scene_.materials[material];
  if (field == kH) return response_of(medium.permeability, 0);
  if (medium.perfect_conductor) return kPerfectConductor;
  return response_of(medium.permittivity, medium.conductivity * grid_.dt / kEpsilon0);
}

Point Geometry::pulled_inside(Point point) const {
  for (int a = 0; a < 3; ++a) {
    const auto [first, last] = inner_interval(grid_.axes[a]);
    const double hair = grid_.axes[a].tolerance() / 2;
    point[a] = std::clamp(point[a], first + hair, last - hair);
  }
  return point;
}

int Geometry::material_at(const Point& point) const {
  const Point inside = pulled_inside(point);
  for (const Body& body : bodies_) {
    if (contains(body.shape, inside, 0)) return body.material;
  }
  return scene_.domain.background;
}

void Geometry::add_voxel(const Box& voxel, double weight, Bodies candidates, int splits_left,
                         Mixture& mixture) const {
  int beneath = scene_.domain.background;
  int crossing = 0;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Body& body = *candidates[i];
    const Overlap covered = body.conductor ? Overlap::kNone : overlap(body.shape, voxel);
    if (covered == Overlap::kWhole) {
      beneath = body.material;
      candidates = candidates.first(i);
    } else if (covered == Overlap::kPartial && crossing++ == 0) {
      mixture.offer_normal(squared_normal(body.shape, voxel));
    }
  }
  if (crossing > 1 && splits_left > 0) {
    const auto [axis, at] = best_cut(voxel, candidates);
    Box lower = voxel;
    Box upper = voxel;
    lower.high[axis] = upper.low[axis] = at;
    for (const Box& part : {lower, upper}) {
      add_voxel(part, weight * part.size(axis) / voxel.size(axis), candidates, splits_left - 1,
                mixture);
    }
    return;
  }
  for (const Body* body : crossing > 0 ? candidates : Bodies{}) {
    if (body->conductor || overlap(body->shape, voxel) == Overlap::kNone) continue;
    const double share = weight * filled_fraction(body->shape, voxel);
    mixture.add(body->material, share);
    weight -= share;
  }
  mixture.add(beneath, weight);
}

Response<double> Geometry::node_response(Field field, int component, const Index3& node,
                                         Bodies candidates) const {
  constexpr int kMostSplits = 6;
  const Point point = pulled_inside(grid_.position(field, component, node));
  const bool averages = scene_.domain.subpixel != Subpixel::kNone;
  for (const Body* body : candidates) {
    // A conductor survives on the face of a later object.
    if (!contains(body->shape, point, body->conductor ? 0 : -margin_)) continue;
    if (body->conductor && field == kE) return kPerfectConductor;
    break;
  }
  if (!averages) {
    for (const Body* body : candidates) {
      if (!body->conductor && contains(body->shape, point, margin_)) {
        return bulk_response(field, body->material);
      }
    }
    return bulk_response(field, scene_.domain.background);
  }

  Vec3<Spans> spans;
  for (int a = 0; a < 3; ++a) {
    spans[a] = spans_of(grid_.axes[a], node[a], is_staggered(field, component, a));
  }
  Mixture mixture(*this, field);
  const int parts = spans[0].count * spans[1].count * spans[2].count;
  Point across_seams{};
  for (int part = 0; part < parts; ++part) {
    Box voxel;
    for (int a = 0, rest = part; a < 3; rest /= spans[a++].count) {
      voxel.low[a] = spans[a].parts[rest % spans[a].count][0];
      voxel.high[a] = spans[a].parts[rest % spans[a].count][1];
      across_seams[a] = spans[a].count > 1 ? 2.0 / parts : 0;
    }
    add_voxel(voxel, 1.0 / parts, candidates, kMostSplits, mixture);
  }
  mixture.offer_normal(across_seams);  // an interface that lies on a periodic side
  return mixture.response(component);
}

}  // namespace curlwave
