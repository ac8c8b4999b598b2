// Erodes the whole world from coarse to fine. Stopping on an early level gives a preview of the later ones.
#pragma once

#include "core/progress.h"
#include "ops/erode/land.h"
#include "ops/erode/landscape.h"

namespace esker::erosion {

// What the recipe gives on one level, as the user states it. The fields may be empty.
struct Given {
  Raster heights;
  Raster hardness;
  Raster rain;
};

Land run_multigrid(const Landscape& landscape, int top_level, const std::function<Given(const Grid&)>& given,
                   const Progress& progress);

}  // namespace esker::erosion
