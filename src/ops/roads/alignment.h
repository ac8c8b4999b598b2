// A road's line in plan: from a chain of circular arcs to the knots of a spline.
#pragma once

#include <span>
#include <vector>

#include "core/geometry.h"

namespace esker::roads {

struct Arc {
  // The one that leaves `from` along `leaving` and ends at `end`, which lies ahead.
  static Arc to(Vec2 from, Vec2 leaving, Vec2 end);

  // The place and the direction at a share of its length.
  Vec2 at(double share) const;
  Vec2 ahead(double share) const;

  Vec2 from;
  Vec2 leaving;  // Of unit length.
  double length = 0;
  double turns = 0;  // Anticlockwise.
};

struct Alignment {
  std::vector<Vec2> knots;
  std::vector<std::size_t> stops;  // The knot at each of the stops that it was given.
};

// Eases each change of curvature, as a clothoid would: shapes::Spline overshoots a sudden one. No arc is sharper than
// `radius`, and the spline is at most a sixth sharper. Each of `stops` is a count of arcs; the last is all of them.
Alignment eased(std::span<const Arc> arcs, std::span<const std::size_t> stops, double radius);

}  // namespace esker::roads
