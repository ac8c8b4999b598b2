#include "engine/scatter/obstacles.h"

#include "engine/scatter/neighbours.h"

namespace esker::scatter {
namespace {

constexpr double kCube = 64;  // Metres.

double distance_to(Vec3 point, Vec3 from, Vec3 to) {
  const Vec3 way = to - from;
  const double share = dot(way, way) > 0 ? std::clamp(dot(point - from, way) / dot(way, way), 0.0, 1.0) : 0;
  return length(point - from - way * share);
}

bool is_within(Vec3 point, const std::array<Vec3, 3>& corners, double distance) {
  const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  int inside = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3 from = corners[i];
    const Vec3 to = corners[(i + 1) % corners.size()];
    if (distance_to(point, from, to) <= distance) return true;
    inside += dot(cross(to - from, point - from), normal) > 0 ? 1 : 0;
  }
  return inside == 3;
}

}  // namespace

Vec3 Obstacles::position_of(Vec2 place) const {
  return world_.planet ? world_.planet->position({place.x, place.y}) : Vec3{place.x, place.y, 0};
}

Vec3 Obstacles::shift_into_world(Vec3 position) const {
  if (!world_.wrap) return {};
  const auto& [origin, size] = world_.extent;
  return {-size.x * std::floor((position.x - origin.x) / size.x),
          -size.y * std::floor((position.y - origin.y) / size.y)};
}

void Obstacles::add(const Piece& piece) {
  const Index copies = world_.wrap ? 9 : 1;
  for (Index copy = 0; copy < copies; ++copy) {
    const Index east = (copy + 1) % 3 - 1;
    const Index north = (copy / 3 + 1) % 3 - 1;
    const Vec3 shift = shift_into_world(piece.corners[0]) +
                       Vec3{double(east) * world_.extent.size.x, double(north) * world_.extent.size.y};
    const auto& [a, b, c] = piece.corners;
    const double reach = piece.radius + kWidestMargin;
    const Vec3 margin{reach, reach, world_.planet ? reach : 0};
    const Vec3 low{std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}), std::min({a.z, b.z, c.z})};
    const Vec3 high{std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y}), std::max({a.z, b.z, c.z})};
    each_cube(low + shift - margin, high + shift + margin, kCube,
              [&](Hash cube) { cubes_[cube].push_back(std::uint32_t(pieces_.size())); });
    pieces_.push_back({{a + shift, b + shift, c + shift}, piece.radius});
  }
}

void Obstacles::add_roads(const Features& lines) {
  for (const Feature& line : lines.items) {
    const std::vector<Vec3>& points = line.parts[0];
    for (std::size_t i = 1; i < points.size(); ++i) {
      const Vec2 from = points[i - 1].ground();
      const Vec2 way = points[i].ground() - from;
      const auto parts = Index(length(position_of(from + way) - position_of(from)) / kCube) + 1;
      const auto at = [&](Index part) { return position_of(from + way * (double(part) / double(parts))); };
      for (Index part = 0; part < parts; ++part) add({{at(part), at(part + 1), at(part)}, line.values[0] / 2});
    }
  }
}

void Obstacles::add_building(const Polygon& footprint) {
  const auto corner = [&](std::size_t i) { return position_of(footprint.corners[footprint.triangles[i]]); };
  for (std::size_t i = 0; i < footprint.triangles.size(); i += 3) add({{corner(i), corner(i + 1), corner(i + 2)}});
}

bool Obstacles::near(Vec3 position, double margin) const {
  if (pieces_.empty()) return false;
  const Vec3 at = position + shift_into_world(position);
  bool found = false;
  each_cube(at, at, kCube, [&](Hash cube) {
    const auto listed = cubes_.find(cube);
    found = listed != cubes_.end() && std::ranges::any_of(listed->second, [&](std::uint32_t i) {
              return is_within(at, pieces_[i].corners, pieces_[i].radius + margin);
            });
  });
  return found;
}

}  // namespace esker::scatter
