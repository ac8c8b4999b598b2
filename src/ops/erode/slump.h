// The nearest ground that is nowhere steeper than a limit, found within a bounded distance.
#pragma once

#include "core/grid.h"
#include "core/raster.h"

namespace esker::erosion {

struct Slump {
  double talus = 1;     // Rise over run, where hardness is 0.5.
  double distance = 0;  // Metres that material travels.

  Halo halo(const Grid& grid) const;
  // `ground` and `hardness`, whose data may be null, reach into the halo.
  void apply(const Grid& grid, ConstView ground, ConstView hardness, View out) const;
};

}  // namespace esker::erosion
