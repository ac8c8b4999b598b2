// The first level before it has rivers.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// Its planes wrap if the world does.
struct Basin {
  static constexpr float kWall = 1e9F;

  const Mesh& mesh;
  Shape shape;  // The mesh's.
  Conditions conditions;
  Plane guide;
  Plane still;      // As Patch's, but never empty.
  Outlets outside;  // Walls.
  Outlets outlets;  // Those, still water, and the world's edge.

  bool is_kept(Index i) const { return !conditions.kept.empty() && conditions.kept[i] >= 0.5F; }
  bool is_fixed(Index i) const { return outlets[i] != 0 || is_kept(i); }
  // The ground or the water on it, with the walls far above either.
  Plane walled(const Plane& heights) const {
    return per_cell(shape, [z = heights.data(), water = still.data(), wall = outside.data()](Index i) {
      return pick(wall[i] != 0, kWall, greater(z[i], water[i]));
    });
  }
};

}  // namespace esker::erosion::physical
