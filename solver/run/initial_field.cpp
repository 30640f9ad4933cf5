// With g a Gaussian times its carrier, D is the curl of the curl of g along the polarization. The
// inner curl is exact and the outer one is the grid's own, so D has no divergence on the grid and
// leaves no charge behind. B is made alike, across the direction of travel.

#include "solver/run/initial_field.hpp"

#include <cmath>
#include <complex>

#include "solver/analysis/patch.hpp"
#include "solver/physics/constants.hpp"
#include "solver/plan/geometry.hpp"
#include "solver/run/state_transfer.hpp"

namespace curlwave {
namespace {

using Complex = std::complex<double>;

struct PacketShape {
  Point wavevector{};
  Point curvature{};  // 1 / width^2

  PacketShape(const Grid& grid, const GaussianPacket& packet, double index) {
    for (int a = 0; a < 3; ++a) {
      if (grid.axes[a].collapsed()) continue;
      const double along = packet.direction.value_or(Point{})[a];
      wavevector[a] = 2 * kPi * packet.frequency * index / kLightSpeed * along;
      curvature[a] = 1 / square(packet.width[a]);
    }
  }

  /// The double curl at the centre, along a unit polarization.
  double strength(const Point& polarization) const {
    double sum = dot(wavevector, wavevector) - square(dot(wavevector, polarization));
    for (int a = 0; a < 3; ++a) sum += 2 * curvature[a] * (1 - square(polarization[a]));
    return sum;
  }
};

class PacketField {
 public:
  /// `medium` is the one at the packet's centre.
  PacketField(const Plan& plan, const GaussianPacket& packet, const Material& medium)
      : plan_(plan) {
    double permittivity = 0;
    for (int c = 0; c < 3; ++c)
      permittivity += square(packet.polarization[c]) * medium.permittivity.values[c];
    const double index = std::sqrt(permittivity * medium.permeability);
    const PacketShape shape(plan.grid, packet, index);

    // An increment is c dt times the curl for E, and minus that for H.
    const double scale = packet.amplitude / (plan.field_unit * kLightSpeed * plan.grid.dt *
                                             shape.strength(packet.polarization));
    const Point across = cross(packet.direction.value_or(Point{}), packet.polarization);
    for (int c = 0; c < 3; ++c) {
      potential_[kE][c] = scale * permittivity * packet.polarization[c];
      potential_[kH][c] = -scale * index * across[c];
    }
    for (int a = 0; a < 3; ++a) tabulate(a, packet.center[a], shape);
  }

  /// The fields on some nodes, in a patch that reaches one node further.
  Patch on(const Region& wanted) const {
    Patch potentials(grown(wanted, 1, 2));
    for_each_node(potentials.nodes(), [&](const Index3& node) {
      for (int slot = 0; slot < kComponents; ++slot)
        potentials.at(node, slot) = potential(node, slot);
    });
    Patch fields(grown(wanted, 0, 1));
    for_each_node(fields.nodes(), [&](const Index3& node) {
      const std::array curls{potentials.increment<kE>(plan_, node),
                             potentials.increment<kH>(plan_, node)};
      for (const Field field : kFields) {
        for (int c = 0; c < 3; ++c) {
          if (!plan_.grid.is_live(field, c, node)) continue;
          fields.at(node, slot_of(field, c)) =
              plan_.response_at(field, c, node).gain * curls[field][c];
        }
      }
    });
    fields.shift_h_in_time(plan_, -0.5);
    return fields;
  }

 private:
  struct Factor {
    Complex value;
    Complex relative_slope;
  };

  Region grown(Region region, int below, int above) const {
    for (int a = 0; a < 3; ++a) {
      if (plan_.grid.axes[a].collapsed()) continue;
      region[a] = {region[a].begin - below, region[a].end + above};
    }
    return region;
  }

  void tabulate(int a, double center, const PacketShape& shape) {
    const GridAxis& axis = plan_.grid.axes[a];
    const double k = shape.wavevector[a];
    for (int node = 0; node < axis.nodes(); ++node) {
      for (const bool staggered : {false, true}) {
        double u = axis.position(node, staggered) - center;
        if (axis.periodic() && !axis.flat()) u = std::remainder(u, axis.high - axis.low);
        factors_[a].push_back({std::exp(Complex(-shape.curvature[a] * u * u, k * u)),
                               Complex(-2 * shape.curvature[a] * u, k)});
      }
    }
  }

  /// The inner curl for one field, which lives on the other's nodes.
  double potential(const Index3& node, int slot) const {
    const auto holder = static_cast<Field>(slot / 3);
    const int c = slot % 3;
    const Point& along = potential_[holder == kE ? kH : kE];
    if (along == Point{} || !plan_.grid.is_live(holder, c, node) ||
        plan_.response_at(holder, c, node).gain == 0) {
      return 0;
    }
    Complex g = 1;
    Vec3<Complex> slope;
    for (int a = 0; a < 3; ++a) {
      const int wrapped = plan_.layout.stored_at(a, node[a]) - plan_.layout.ghosts[a];
      const Factor& factor = factors_[a][2 * wrapped + (is_staggered(holder, c, a) ? 1 : 0)];
      g *= factor.value;
      slope[a] = factor.relative_slope;
    }
    const int next = (c + 1) % 3;
    const int last = (c + 2) % 3;
    return (g * (slope[next] * along[last] - slope[last] * along[next])).real();
  }

  const Plan& plan_;
  std::array<Point, 2> potential_{};   // by the field that it makes
  Vec3<std::vector<Factor>> factors_;  // by half cells
};

template <class Real>
std::vector<Real> packed(const PacketField& field, const Layout& layout, Range planes,
                         int threads) {
  constexpr int kRowsAtOnce = 16;
  const Index3 nodes = layout.nodes;
  std::vector<Real> values(packed_values(layout.fields, planes));
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int y = 0; y < nodes[1]; y += kRowsAtOnce) {
    const Region region{Range{0, nodes[0]}, Range{y, std::min(y + kRowsAtOnce, nodes[1])}, planes};
    const Patch patch = field.on(region);
    for_each_node(region, [&](const Index3& node) {
      const std::int64_t row = std::int64_t{node[2] - planes.begin} * nodes[1] + node[1];
      for (int slot = 0; slot < kComponents; ++slot) {
        const auto value = static_cast<Real>(patch.at(node, slot));
        values[(row * kComponents + slot) * nodes[0] + node[0]] =
            std::fpclassify(value) == FP_SUBNORMAL ? 0 : value;
      }
    });
  }
  return values;
}

}  // namespace

double packet_strength(const Grid& grid, const GaussianPacket& packet) {
  return PacketShape(grid, packet, 1).strength(packet.polarization);
}

void write_packet(const Scene& scene, const Plan& plan, Precision precision, Schedule& schedule,
                  int threads) {
  const GaussianPacket& packet = scene.initial.value();
  const int material = Geometry(scene, plan.grid).material_at(packet.center);
  const PacketField field(plan, packet, scene.materials[material]);
  const Layout& layout = plan.layout;
  for (int z = 0; z < layout.nodes[2]; z += kPacketPlanesAtOnce) {
    const Range planes{z, std::min(z + kPacketPlanesAtOnce, layout.nodes[2])};
    with_real(precision, [&](auto zero) {
      const auto values = packed<decltype(zero)>(field, layout, planes, threads);
      write_planes(schedule, precision, layout.fields, planes, std::as_bytes(std::span(values)));
    });
  }
  schedule.refresh_ghosts();
}

}  // namespace curlwave
