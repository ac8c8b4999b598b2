// The direction at right angles to the ground.
#pragma once

#include <array>

#include "core/raster.h"

namespace esker {

// East, north and up, from Horn's (1981) differences over the eight neighbours. Void if any of the nine is.
inline std::array<float, 3> unit_normal(ConstView heights, Index c, Index r, Vec2 spacing) {
  const auto to_east = [&](Index row) { return heights(c - 1, row) - heights(c + 1, row); };
  const auto to_north = [&](Index column) { return heights(column, r + 1) - heights(column, r - 1); };
  const double east = (to_east(r - 1) + 2 * to_east(r) + to_east(r + 1)) * (1 / (8 * spacing.x));
  const double north = (to_north(c - 1) + 2 * to_north(c) + to_north(c + 1)) * (1 / (8 * spacing.y));
  const double up = 1 / std::sqrt(1 + east * east + north * north) + 0 * heights(c, r);
  return {float(east * up), float(north * up), float(up)};
}

}  // namespace esker
