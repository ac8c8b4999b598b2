// About what it costs to reach one point from each place round it: the heuristic of a route's search. It comes from
// Dijkstra's method on a coarse lattice, with moves in 48 directions and a heading in the state (Galin et al. 2010).
// A move that is too steep costs the switchbacks that it stands for.
#pragma once

#include "ops/roads/land.h"
#include "ops/roads/standard.h"

namespace esker::roads {

class CostToGo {
 public:
  static constexpr Index kSectors = 8;  // Of heading.

  // The lattice has about `spacing` metres between samples, and covers `box`.
  CostToGo(const Land& land, const Standard& standard, const shapes::Box& box, double spacing, Vec2 goal);

  // Infinite where water or voids leave no way. `point` is in the box.
  float at(Vec2 point) const;
  // The same for a road that is already heading some way: in turns anticlockwise from east, 0 or more.
  float at(Vec2 point, double heading) const;

 private:
  Vec2 corner_;   // The north-west one.
  Vec2 density_;  // Cells in a metre.
  Index columns_;
  std::vector<float> costs_;  // By row, column and sector.
};

}  // namespace esker::roads
