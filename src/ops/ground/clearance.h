// How far each sample lies from the rivers of physical erosion, for a landform that must leave them alone.
#pragma once

#include "core/scratch.h"
#include "hydrology/drainage.h"

namespace esker::ops {

struct Clearance {
  float reach = 1;       // Metres. Samples that are farther get this.
  float least_area = 0;  // Square kilometres. Smaller streams do not count.
  float of_floor = 0;    // The share of each valley's floor that counts as its river.

  // Metres from the nearest river's bank; 0 within it.
  Scratch over(const hydrology::Drainage& drainage, const Grid& grid, const Window& window) const;
};

}  // namespace esker::ops
