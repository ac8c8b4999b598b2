// The ground as a grid's triangles, on a flat world or a planet, where they are flat in space too.
#pragma once

#include "core/mesh.h"
#include "engine/sampler.h"

namespace esker::globe {

// In space. A world that wraps is unrolled.
Vec3 vertex_position(const Grid& grid, Index column, Index row, double height);
// `heights` has one more sample all round. Straight up if any of them is void.
Float3 vertex_normal(const Grid& grid, ConstView heights, Index column, Index row);

// `heights` has the spot's cell and one more sample all round. Both give NaN in a triangle that has a void.
double height_at(const Grid& grid, ConstView heights, const Spot& spot);
Vec3 normal_at(const Grid& grid, ConstView heights, const Spot& spot);

// Where a line meets a triangle, to within `slack` metres of its sides. Sets the corners' weights, and returns the
// distance along the line, which may be negative.
std::optional<double> pierce(const Ray& ray, const std::array<Vec3, 3>& corners, double slack, Facet& facet);
// A void is taken to be at height 0.
std::array<Vec3, 3> corner_positions(const Grid& grid, ConstView heights, const Facet& facet);

// The two triangles of a cell, with no weights yet.
inline std::array<Facet, 2> facets_of(Index column, Index row) {
  return {{{{{column, row}, {column, row + 1}, {column + 1, row + 1}}},
           {{{column + 1, row + 1}, {column + 1, row}, {column, row}}}}};
}

struct Hit {
  Vec3 position;
  Vec3 normal;
  double distance = 0;
};

// Where the ground has no edge, a ray is followed over this many cells or two of the world's diagonals, if longer.
inline constexpr double kLeastReach = 65536;
inline constexpr double kCeiling = 100e3;  // Metres: a planet's ground is sought no higher over its equator's radius.

// Reads only the blocks under the ray. Throws an InputError for a ray that is not a possible one.
std::optional<Hit> cast(const Sampler& heights, Vec3 origin, Vec3 direction, double range, const Progress& progress);

}  // namespace esker::globe
