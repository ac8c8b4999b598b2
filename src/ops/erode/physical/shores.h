// Which cells of a new level lie under the sea or a lake.
#pragma once

#include "ops/erode/physical/enlarger.h"
#include "ops/erode/physical/valley_floors.h"

namespace esker::erosion::physical {

// Sets the patch's `still`, pins the wet cells, and keeps the others above the water beside them. `kept` may be empty.
void find_shores(float sea, const Patch& parent, const Enlarger& enlarge, const Plane& kept, Patch& patch,
                 Bounds& bounds);

}  // namespace esker::erosion::physical
