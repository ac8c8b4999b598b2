// What rivers leave behind: buried valley floors, plains, bends and lake beds. It is never fed back into the multigrid,
// whose steps would straighten the bends again.
#pragma once

#include "ops/erode/land.h"
#include "ops/erode/landscape.h"

namespace esker::erosion {

// In reliefs.
struct Finished {
  Plane heights;
  Plane sediment;
};

Finished finish(const Landscape& landscape, int level, const Land& land);

}  // namespace esker::erosion
