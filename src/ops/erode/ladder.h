// Erodes the whole world from coarse to fine. Stopping on an early rung gives a preview of the later ones.
#pragma once

#include "core/progress.h"
#include "ops/erode/landscape.h"
#include "ops/erode/stream_power.h"

namespace esker::erosion {

// What the recipe gives on one rung, as the user states it. The fields may be empty.
struct Given {
  Raster heights;
  Raster hardness;
  Raster rain;
};

void refuse_voids(ConstView heights);

Land climb_ladder(const Landscape& landscape, int top_rung, const std::function<Given(const Grid&)>& given,
                  const Progress& progress);

}  // namespace esker::erosion
