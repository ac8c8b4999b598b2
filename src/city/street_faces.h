// The pieces of land that a town's roads enclose or border.
#pragma once

#include <span>

#include "city/outline.h"
#include "core/space.h"

namespace esker::city {

// A road's centre line in the town's plan, with its heights.
struct Way {
  std::vector<Vec3> points;
  double half_width = 0;
};

// One side of a road, from a junction or an end to the next. The land is on its left.
struct Side {
  std::vector<Vec2> points;
  double half_width = 0;
  Range heights;
};

// The sides round one piece of land, in order: anticlockwise, but for the open country round the town.
using Face = std::vector<Side>;

// Roads meet where they cross, and where one ends within a few metres of another.
std::vector<Face> faces_of(std::span<const Way> ways, double radius);

}  // namespace esker::city
