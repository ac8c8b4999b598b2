// Where the water of a first level ends: the sea, the world's edge, and lakes that lose all that flows into them.
#pragma once

#include "ops/erode/physical/basin.h"

namespace esker::erosion::physical {

// Sets the basin's outlets, and lays those lakes in its guide and its still water. `weather` may be empty.
void find_outlets(const Country& country, const Weather& weather, Basin& basin);

// `heights` with every hollow full, and the hollows among those that are large and deep enough for a lake.
struct FullHollows {
  Flooded land;
  Lakes lakes;

  bool in_lake(Cell i) const { return lakes.number[i] != Lakes::kNone && land.ground[i] < land.level[i]; }
};
FullHollows full_hollows(const Country& country, const Basin& basin, const Plane& heights);

}  // namespace esker::erosion::physical
