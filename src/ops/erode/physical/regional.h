// What the first level takes from the lie of the land over many cells.
#pragma once

#include "ops/erode/physical/basin.h"

namespace esker::erosion::physical {

// What erosion aims for, in metres.
struct Goal {
  Plane mean;      // The height of the land, valleys and ridges together.
  Plane incision;  // How far below that a large river may lie.
  Plane ceiling;   // See Patch.
};

// Round a survey: the mean of `values` over its nearest ground.
Plane carried_out(const Basin& basin, const Plane& values);

Goal goal_of(const Country& country, const Basin& basin);

// Patch::rock, from patches that are wider than a cell of the first level.
Plane broad_rock(const Country& country, const Basin& basin);

}  // namespace esker::erosion::physical
