// The search for a road's line: A* over chains of circular arcs. A state keeps its exact place and heading, and only
// the best in each cell of place and heading goes on (hybrid A*, Dolgov et al. 2008). It also keeps the heights that
// the road can have there, within its grade and its deepest earthwork, so a chain that arrives can be built.
#pragma once

#include "ops/roads/alignment.h"
#include "ops/roads/cost_to_go.h"

namespace esker::roads {

inline constexpr Index kMostStates = 300'000;  // That are tried on one leg.

struct Waypoint {
  Vec2 at;  // On the land's plane.
  std::optional<double> height;
};

// The way from one waypoint to the next.
struct Leg {
  shapes::Box box;  // That it keeps within.
  CostToGo to_go;
};

// A place where the survey hides some depth, so that less earthwork is allowed near it.
struct Caution {
  Vec2 at;
  float less = 0;  // Metres.
};

struct Found {
  std::vector<Arc> arcs;               // Empty if the search failed.
  std::vector<std::size_t> waypoints;  // For each leg, how many of the arcs lead to its end.
  // If it failed:
  std::size_t leg = 0;
  Vec2 nearest;     // The place on that leg that seemed nearest its end.
  Index tried = 0;  // States, on the leg that had most. If more than kMostStates, it gave up.
};

// Metres along each arc.
inline double stride_of(const Standard& standard) { return standard.radius * maths::kPi / 4; }

// The first and last waypoints have heights. The survey covers each leg's box.
Found search(Survey& survey, const Standard& standard, std::span<const Waypoint> waypoints, std::span<const Leg> legs,
             std::span<const Caution> cautions, const Progress& progress);

}  // namespace esker::roads
