// A flat map of the ground around a place, and bounds on what stands there.
#pragma once

#include <span>

#include "city/globe.h"

namespace esker::city {

// Metres east and north of a place, on the plane that touches the planet there.
class Chart {
 public:
  Chart(const Tiling& tiling, Vec2 middle);

  const Tiling& tiling() const { return tiling_; }
  const Compass& axes() const { return frame_.axes; }
  Vec2 point(Vec2 ground) const;
  // The longitude is within 180 degrees of the middle's.
  Vec2 ground(Vec2 point) const;

 private:
  Tiling tiling_;
  Vec2 middle_;
  Frame frame_;
};

// The smallest rectangle that holds the points.
Extent extent_of(std::span<const Vec2> points);

// The ground beneath any triangle between these places. On a planet a straight edge bows toward the pole.
Extent ground_between(const Tiling& tiling, std::span<const Vec2> places);

// Metres across a rectangle of ground, east and north, at its widest.
Vec2 metres_across(const Tiling& tiling, const Extent& ground);

// How far a straight line of this length may dip beneath its ends' height, or a triangle with no longer side.
double sag_of(const Tiling& tiling, double metres);

// Grows to hold what it is given, in each of the ways that a node is bounded.
class Bounds {
 public:
  Bounds(const Tiling& tiling, const Compass& axes) : tiling_(tiling), axes_(axes) {}

  // Any triangles between these places, at these heights.
  void include(std::span<const Vec2> places, Range heights);
  void include(const Box& box, const Extent& ground, Range heights);

  // With room for the rounding of a mesh's floats.
  Box box() const;
  Extent ground() const;
  Range heights() const;

 private:
  void include(Vec3 position);
  void include(Extent ground);

  Tiling tiling_;
  Compass axes_;
  std::array<Range, 3> reach_;  // Along the axes.
  Range east_;
  Range north_;
  Range heights_;
};

}  // namespace esker::city
