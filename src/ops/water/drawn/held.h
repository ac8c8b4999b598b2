// Ground that erosion must not lower, because the recipe states the level of the water on it.
#pragma once

#include "engine/drawn_water.h"

namespace esker::drawn {

// 1 at such a lake or pin, and 0 from `reach` metres away. Up a river that comes to it, it fades as the water climbs by
// `rise` metres. Empty if no level is stated.
std::optional<Surface> held_ground(const DrawnBeneath& drawn, double reach, double rise);

}  // namespace esker::drawn
