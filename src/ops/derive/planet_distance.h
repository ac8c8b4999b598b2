// The signed geodesic distance transform of a contour on a planet.
#pragma once

#include "core/grid.h"
#include "core/progress.h"
#include "core/raster.h"

namespace esker::ops {

// As contour_distance, for a Grid::of_planet. If there is no contour, the answer is half the equator.
Raster planet_distance(const Grid& grid, const Raster& values, double level, const Progress& progress);

}  // namespace esker::ops
