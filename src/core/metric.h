// Metres and places on the ground, for flat grids and for a planet's grids in degrees.
#pragma once

#include <vector>

#include "core/grid.h"

namespace esker {

// The geometry of one window of a grid. Columns and rows count from the window's corner, as a block's do. A result
// depends on the sample alone, never on the window.
class Metric {
 public:
  Metric(const Grid& grid, const Window& window);

  // Metres to the next column, and to the next row. On a planet the first is 0 at a pole.
  Vec2 cell(Index r) const;
  // Rows past a pole carry on down its far side, so there they count northward.
  bool past_pole(Index r) const { return grid_.planet && parallels_[r].x < 0; }

  // On a flat world, x and y. On a planet, the longitude, from -180 to under 180, and the latitude, from -90 to 90.
  Vec2 place(Index c, Index r) const;
  // Metres, at height 0. On a planet they are planet-fixed.
  Vec3 position(Index c, Index r) const;
  // The unit normal of level ground.
  Vec3 up(Index c, Index r) const;
  // At a pole, east and north are those of the column's own meridian.
  Compass compass(Index c, Index r) const;

 private:
  Grid grid_;
  Window window_;
  std::vector<double> latitudes_;
  std::vector<Vec2> meridians_;  // The cosine and sine of each longitude.
  std::vector<Vec2> parallels_;  // The same of each latitude.
};

// Metres a radian, eastward and northward, where the latitude has this sine: the ellipsoid's radii of curvature.
Vec2 radii_of_curvature(const Ellipsoid& figure, double sine);

// The longitude and latitude where the ground's normal is `up`.
Vec2 degrees_of(Vec3 up);

// The normal that lies `turn` away from `up`. `turn` is at right angles to it, and its length is in radians.
Vec3 turned(Vec3 up, Vec3 turn);

// Metres along the ground between two positions at height 0. Exact on a sphere. On Earth it is within 2 parts in a
// million up to 10,000 km, and 0.2% between antipodes.
double geodesic_distance(const Ellipsoid& figure, Vec3 from, Vec3 to);

}  // namespace esker
