#include "engine/piece.h"

#include "engine/error_bound.h"

namespace esker {
namespace {

using Points = std::vector<Vec3>;

float value_at(PlanetReader& reader, Vec2 place, Piece::Between between) {
  using enum Piece::Between;
  return between == smooth    ? reader.at(place)
         : between == limited ? reader.limited_at(place)
         : between == nearest ? reader.nearest_at(place)
                              : reader.largest_at(place);
}

// The side of one of a rectangle's edges that the rectangle is on.
struct HalfPlane {
  double Vec3::*axis;
  double edge;
  double inward;  // 1 or -1.

  bool holds(Vec3 point) const { return (point.*axis - edge) * inward >= 0; }
  Vec3 crossing(Vec3 from, Vec3 to) const {
    Vec3 point = from + (to - from) * ((edge - from.*axis) / (to.*axis - from.*axis));
    point.*axis = edge;
    return point;
  }
};

// Sutherland & Hodgman (1974). A ring runs along the edge where a line is broken.
std::vector<Points> clipped(const std::vector<Points>& parts, const HalfPlane& side, bool rings) {
  std::vector<Points> kept;
  for (const Points& part : parts) {
    kept.emplace_back();
    for (std::size_t i = 0; i < part.size(); ++i) {
      const bool inside = side.holds(part[i]);
      if (i > 0 && inside != side.holds(part[i - 1])) {
        if (inside && !rings) kept.emplace_back();
        kept.back().push_back(side.crossing(part[i - 1], part[i]));
      }
      if (inside) kept.back().push_back(part[i]);
    }
    Points& last = kept.back();
    if (rings && !last.empty() && last.front().ground() != last.back().ground()) last.push_back(last.front());
  }
  return kept;
}

}  // namespace

Piece::Piece(const World& world)
    : figure_(world.piece->planet.grid.planet.value_or(Ellipsoid{})),
      center_(world.piece->center),
      extent_(world.grid.extent),
      chart_(figure_, center_) {}

Vec2 Piece::metres_at(Vec2 degrees) const { return chart_.metres_at_any(compass_at(degrees.x, degrees.y).up); }

Extent Piece::bounds() const {
  const double reach = maths::degrees(length(extent_.size) / 2 / radii_of_curvature(figure_, 0).y);
  const double south = std::max(center_.y - reach, -90.0);
  const double north = std::min(center_.y + reach, 90.0);
  const double narrowing = maths::direction_degrees(std::max(-south, north)).x;
  if (reach >= 180 * narrowing) return {{-180, south}, {360, north - south}};
  const double west = center_.x - reach / narrowing;
  return {{west < -180 ? west + 360 : west, south}, {2 * reach / narrowing, north - south}};
}

NodePtr Piece::show(NodePtr node, Between between, std::shared_ptr<PatchCache> cache) const {
  Node shown{.key = mix(mix_number(mix_number(mix_text(node->key, "piece"), center_.x), center_.y), int(between)),
             .blame = node->blame};
  if (node->error_bound) {
    shown.error_bound = [piece = *this, node, cache](const NodePtr&) {
      return piece.show(error_bound_of(node), Between::largest, cache);
    };
  }
  shown.on = [figure = figure_, chart = chart_, node = std::move(node), between, cache = std::move(cache)](
                 const Node&, const Grid& grid, const Progress&) {
    const Grid lattice = planet_lattice(figure, grid.coarsest_spacing() / figure.metres_a_degree());
    // The need takes no samples. It has the plan make the bakes that the reader will use, before any block.
    return Step{.needs = {{node.get(), lattice, [](const Window&) { return Window{}; }}},
                .run = [=](View out, std::span<const ConstView>) {
                  PlanetReader reader(*node, lattice, *cache);
                  std::vector<Vec2> places(out.width());
                  for (Index r = 0; r < out.height(); ++r) {
                    for (Index c = 0; c < out.width(); ++c) {
                      places[c] = degrees_of(chart.up_at(grid.position(out.window.column + c, out.window.row + r)));
                    }
                    std::ranges::transform(places, out.row(r), [&](Vec2 at) { return value_at(reader, at, between); });
                  }
                }};
  };
  return std::make_shared<const Node>(std::move(shown));
}

Features Piece::show(const Features& features) const {
  const Vec2 far = extent_.origin + extent_.size;
  const std::array<HalfPlane, 4> sides{
      {{&Vec3::x, extent_.origin.x, 1}, {&Vec3::y, extent_.origin.y, 1}, {&Vec3::x, far.x, -1}, {&Vec3::y, far.y, -1}}};
  const bool rings = features.kind == FeatureKind::polygons;
  const std::size_t fewest = rings ? 4 : features.kind == FeatureKind::lines ? 2 : 1;
  Features shown{features.kind, features.properties};
  for (const Feature& item : features.items) {
    std::vector<Points> parts = item.parts;
    for (Points& part : parts) {
      for (Vec3& point : part) {
        const Vec2 at = metres_at(point.ground());
        point = {at.x, at.y, point.z};
      }
    }
    for (const HalfPlane& side : sides) parts = clipped(parts, side, rings);
    std::erase_if(parts, [&](const Points& part) { return part.size() < fewest; });
    if (rings && !parts.empty()) shown.items.push_back({item.id, parts, item.values});
    for (std::size_t i = 0; i < parts.size() && !rings; ++i) {
      shown.items.push_back({i == 0 ? item.id : mix(item.id, i), {parts[i]}, item.values});
    }
    if (features.kind == FeatureKind::instances && !parts.empty()) {
      const Vec3 place = item.parts[0][0];
      const Compass there = compass_at(place.x, place.y);
      const Vec2 east = chart_.metres_at_any(turned(there.up, there.east * 1e-6)) - parts[0][0].ground();
      shown.items.back().values[0] += maths::degrees(maths::atan2(east.y, east.x));  // The yaw.
    }
  }
  std::ranges::stable_sort(shown.items, {}, &Feature::id);
  return shown;
}

}  // namespace esker
