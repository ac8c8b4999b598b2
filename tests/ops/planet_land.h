// Plain measures of a planet's map, for the tests of `plates` and of erosion.
#pragma once

#include <set>

#include "core/metric.h"
#include "ops/physical.h"

namespace esker::test {

// Each recipe with one of these erodes a whole planet, which is too slow to do for every key. They have
// planet_erosion_test.cpp instead.
inline bool erodes_a_planet(const OpType& type) {
  return std::set<std::string>{"erode", "rivers", "flow", "wetness", "water"}.contains(type.name);
}

inline Raster map_of(const Surface& surface, const Terrain& terrain, Index columns) {
  const Grid grid = Grid::of_planet(*terrain.world().grid.planet, columns);
  return surface.read(grid, grid.whole());
}

// The share of a planet's area on which holds(value, longitude, latitude).
inline double share_of(const Raster& map, auto holds) {
  double part = 0;
  double all = 0;
  const double step = 360.0 / double(map.width() - 1);
  for (Index r = 0; r < map.height(); ++r) {
    const double latitude = 90 - step * double(r);
    const double width = std::cos(latitude * M_PI / 180);
    for (Index c = 1; c < map.width(); ++c) {
      all += width;
      if (holds(map(c, r), step * double(c) - 180, latitude)) part += width;
    }
  }
  return part / all;
}

inline double share_between(const Raster& map, double low, double high) {
  return share_of(map, [=](float value, double, double) { return value > low && value <= high; });
}

// `side` samples each way about a place away from the poles, `cell` metres apart.
inline Grid grid_about(const Terrain& terrain, Vec2 degrees, double cell, Index side) {
  const Ellipsoid figure = *terrain.world().grid.planet;
  const double tall = cell * double(side - 1) / figure.metres_a_degree();
  const Vec2 size{tall / std::cos(degrees.y * M_PI / 180), tall};
  return {{degrees - size * 0.5, size}, side, side, false, figure};
}

}  // namespace esker::test
