// Where the vertices of a flat window's mesh lie, and how it is triangulated.
#pragma once

#include "mesh/triangulation.h"

namespace esker {

// Samples a side, for one mesh. The grid's is what kMostTriangles allows.
inline constexpr Index kMostGridSide = 4097;
inline constexpr Index kMostRefinedSide = 8193;

struct VertexLayout {
  Vec2 size;  // From the first vertex to the last, in the mesh's own units.
  Index columns = 2;
  Index rows = 2;

  // From the south-west corner, before they are rounded to floats.
  double x(Index column) const { return size.x * (double(column) / double(columns - 1)); }
  double y(Index row) const { return size.y * (double(rows - 1 - row) / double(rows - 1)); }
  // What that rounding does. Its `height` is 0.
  Rounding rounding() const;
};

// For `max_error` metres at this level of detail, where each level doubles it. A border that meets another mesh keeps
// the finest level's vertices at every level, so no two levels leave a crack.
RefineOptions refine_options(double max_error, Index level, bool has_neighbours, const Rounding& rounding);

}  // namespace esker
