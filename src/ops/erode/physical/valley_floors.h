// Draws a patch's rivers into its ground.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// What the ground between the rivers must respect.
struct Bounds {
  Outlets pinned;  // Rivers and still water.
  Plane lowest;
};

// Brings the patch's `floor` and `channel` up to date near one segment.
void widen_floor(const Segment& segment, float cell, Patch& patch);

// Lays valley floors and banks, and pins a chain of cells under each river that falls all the way. Ground beside a
// river gets a least height, or a new stream could undercut it and leave it perched. `rugged` is from 0 to 1.
void lay_rivers(float cell, float sea, const Plane& rugged, Patch& patch, Bounds& bounds);

}  // namespace esker::erosion::physical
