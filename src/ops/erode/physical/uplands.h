// The valleys of the first level.
#pragma once

#include "ops/erode/physical/basin.h"

namespace esker::erosion::physical {

// As in a Patch.
struct Valleys {
  Plane height;
  Plane steepness;
  Plane ceiling;
};

// Land on which all water runs to an outlet, and that stands about as high as the guide. Stream power cuts it, while
// feedback finds the steepness that keeps it so high, and its rivers are held up to a depth under the guide.
Valleys cut_valleys(const Country& country, const Basin& basin, const Progress& progress);

// The guide as it is, with the steepness that its slopes show.
Valleys survey_valleys(const Country& country, const Basin& basin);

}  // namespace esker::erosion::physical
