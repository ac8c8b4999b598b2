// Finds a road's line between waypoints: `route = true`.
#pragma once

#include "engine/op.h"
#include "ops/roads/standard.h"

namespace esker::roads {

inline constexpr double kLongestLeg = 20e3;     // Metres, in a straight line.
inline constexpr double kLongestRoute = 100e3;  // The same for all the legs of a line.

// `waypoints` and the result are rows of a path's `points`: a place, and a height where that is pinned. A
// shapes::Spline through the result keeps to the standard. If there is none, it fails at "points". `setting` is that of
// Hook::site.
Rows find_route(const Rows& waypoints, const Standard& standard, const Setting& setting);

}  // namespace esker::roads
