#include "globe/ground.h"

#include "core/maths.h"
#include "core/normal.h"

namespace esker::globe {
namespace {

struct Footing {
  Facet facet;
  double height = 0;
};

// On a planet, a side that runs east bows toward the pole, so a point may be over a triangle of the next row.
Footing footing_at(const Grid& grid, ConstView heights, const Spot& spot) {
  const Footing plain{spot.facet(), blend(heights, spot.facet())};
  const bool pole = spot.south == 0 && (spot.row == 0 || spot.row == grid.rows - 1);
  if (!grid.planet || pole || (spot.east == 0 && spot.south == 0)) return plain;
  const Place place{grid.x(spot.column) + spot.east * grid.spacing().x,
                    grid.y(spot.row) - spot.south * grid.spacing().y};
  const Ray plumb{grid.planet->position(place), compass_at(place.longitude, place.latitude).up};
  for (const Index row : {spot.row, spot.row - 1, spot.row + 1}) {
    if (row < 0 || row >= grid.rows - 1) continue;
    for (Facet facet : facets_of(spot.column, row)) {
      const auto height =
          pierce(plumb, corner_positions(grid, heights, facet), 0x1p-48 * grid.planet->equatorial, facet);
      if (height) return {facet, std::isnan(blend(heights, facet)) ? kVoid : *height};
    }
  }
  return plain;
}

}  // namespace

Vec3 vertex_position(const Grid& grid, Index column, Index row, double height) {
  Grid open = grid;
  open.wrap = false;
  const Vec2 ground = open.position(column, row);
  return grid.planet ? grid.planet->position({ground.x, ground.y, height}) : Vec3{ground.x, ground.y, height};
}

Float3 vertex_normal(const Grid& grid, ConstView heights, Index column, Index row) {
  const auto local = [&](Vec2 spacing) {
    const Float3 normal = unit_normal(heights, column - heights.window.column, row - heights.window.row, spacing);
    return std::isnan(normal[2]) ? Float3{0, 0, 1} : normal;
  };
  if (!grid.planet) return local(grid.spacing());
  const auto [longitude, latitude] = grid.position(column, row);
  const Compass axes = compass_at(longitude, latitude);
  if (row <= 0 || row >= grid.rows - 1) return narrowed(axes.up);
  const Ellipsoid& figure = *grid.planet;
  const auto [east, north, up] =
      local({figure.parallel(latitude).x * grid.spacing().x * (maths::kPi / 180),
             length(figure.parallel(grid.y(row - 1)) - figure.parallel(grid.y(row + 1))) / 2});
  return narrowed(axes.east * east + axes.north * north + axes.up * up);
}

double height_at(const Grid& grid, ConstView heights, const Spot& spot) {
  return grid.planet ? footing_at(grid, heights, spot).height : blend(heights, spot.facet());
}

// The weights are the grid's own on a planet too, which keeps the corners within the spot's cell.
Vec3 normal_at(const Grid& grid, ConstView heights, const Spot& spot) {
  if (std::isnan(height_at(grid, heights, spot))) return {kVoid, kVoid, kVoid};
  Vec3 sum;
  for (const auto& [column, row, weight] : spot.facet()) {
    if (weight == 0) continue;
    const Vec3 normal = widened(vertex_normal(grid, heights, column, row));
    if (weight == 1) return normal;
    sum = sum + normal * weight;
  }
  return normalized(sum);
}

std::array<Vec3, 3> corner_positions(const Grid& grid, ConstView heights, const Facet& facet) {
  const auto position = [&](const Corner& corner) {
    const float height = sample_at(heights, corner.column, corner.row);
    return vertex_position(grid, corner.column, corner.row, std::isnan(height) ? 0 : height);
  };
  return {position(facet[0]), position(facet[1]), position(facet[2])};
}

// Seen along the line, each corner's weight is the area between the line and the opposite side.
std::optional<double> pierce(const Ray& ray, const std::array<Vec3, 3>& corners, double slack, Facet& facet) {
  const double facing = dot(cross(corners[1] - corners[0], corners[2] - corners[0]), ray.direction);
  if (facing == 0) return {};
  std::array<double, 3> areas{};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 from = corners[(i + 1) % 3];
    const Vec3 across = cross(corners[(i + 2) % 3] - from, ray.direction);
    const double area = dot(from - ray.origin, across) * (facing > 0 ? 1 : -1);
    const double margin = slack * length(across);
    if (!(area >= -margin)) return {};
    areas[i] = area > margin ? area : 0;
  }
  const double total = areas[0] + areas[1] + areas[2];
  if (total == 0) return {};
  double distance = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    facet[i].weight = areas[i] / total;
    distance += facet[i].weight * dot(corners[i] - ray.origin, ray.direction);
  }
  return distance;
}

}  // namespace esker::globe
