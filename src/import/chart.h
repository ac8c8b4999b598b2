// How a file's coordinates relate to a world's, and which flat world suits a place or a file.
#pragma once

#include "core/grid.h"
#include "formats/gis.h"

namespace esker::ops {

// A coordinate system, tied to longitude and latitude.
class Chart {
 public:
  explicit Chart(const std::string& crs);

  const std::string& crs() const { return system_.wkt; }
  bool in_degrees() const { return system_.in_degrees; }
  // That of its degrees.
  Ellipsoid figure() const;
  // Both work in place, and leave a point that has no counterpart not finite.
  void to_degrees(std::span<Vec2> points) const;
  void from_degrees(std::span<Vec2> points) const;
  Vec2 to_degrees(Vec2 point) const;
  Vec2 from_degrees(Vec2 point) const;

  // Metres between two places in degrees, on a sphere.
  double distance(Vec2 a, Vec2 b) const;
  // The least and most metres of ground in one of its own units, in any direction, anywhere in `extent`.
  Range scales(const Extent& extent) const;
  // A projection of the same body that is true to scale within `reach` metres of `centre`, which is in degrees: the UTM
  // zone where that is, and else a stereographic one.
  std::string suitable_crs(Vec2 centre, double reach) const;

 private:
  bool on_earth() const;

  CoordinateSystem system_;
  std::shared_ptr<const Projection> projection_;  // Null if it is in those degrees.
};

// A file's grid, in its own coordinates.
struct ChartedGrid {
  Grid grid;
  Chart chart;

  // Turns places in degrees into fractional columns and rows.
  void indices_of(std::span<Vec2> points) const;
  bool holds(Vec2 degrees) const;
  // The columns once round the planet, if it goes all the way.
  std::optional<Index> lap() const;
  // Both in degrees. The outline runs along the south, east, north and west sides, with as many points on each.
  Vec2 middle() const;
  std::vector<Vec2> outline() const;
  // Metres from its middle to its farthest edge.
  double reach() const;

  // The side of square cells about as fine as its own, at a place in `world`.
  double cell_in(const Chart& world, Vec2 place) const;
  // A north-up grid of such cells that lies wholly within it, and is nearly as large as can be.
  Grid grid_within(const Chart& world) const;
  // The rectangle that holds all of it; none if it is too large for one projection.
  std::optional<Extent> bounds_in(const Chart& world) const;
};

// What two rectangles share. A side is 0 or less if they do not meet.
Extent common_ground(const Extent& a, const Extent& b);

// How a projection misstates the ground in `extent`. Neither is true of degrees, or of a system that is tied to no
// body.
struct Distortion {
  bool stretched = false;  // A length is out by over 1%, and by more than the ground's own curvature forces.
  bool misshapen = false;  // So much that no one scale corrects it.
};
Distortion distortion_of(const std::string& crs, const Extent& extent);

// Metres from the middle of a flat world in a chosen projection. The scale is 2.5% out there.
inline constexpr double kWidestReach = 2e6;

}  // namespace esker::ops
