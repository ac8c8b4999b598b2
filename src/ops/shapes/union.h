// Polygons that touch, made one, so that a feather runs round the whole and leaves no groove between them.
#pragma once

#include "ops/shapes/box_index.h"
#include "ops/shapes/drawing.h"

namespace esker::shapes {

struct Union {
  std::vector<std::size_t> members;  // In rising order.
  // Empty if it has one member. A place is inside if an odd number of them hold it.
  std::vector<std::vector<Vec2>> rings;
};

// Joins those that have the same height and feather, and that overlap or share a side. If `apart_without_height`, those
// that have no height must overlap. `boxes` hold each on the datum. The result is ordered by first member.
std::vector<Union> unite(std::span<const Figure> polygons, std::span<const Box> boxes, bool apart_without_height,
                         const Setting& setting);

}  // namespace esker::shapes
