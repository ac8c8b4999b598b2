// The signed Euclidean distance transform of a contour.
#pragma once

#include "core/grid.h"
#include "core/progress.h"
#include "core/raster.h"

namespace esker::ops {

// Metres from each sample to where `values`, which cover grid.whole(), cross `level`; positive where they are above it.
// No distance is longer than the grid's diagonal, which is the answer if there is no contour. Voids stay voids.
Raster contour_distance(const Grid& grid, const Raster& values, double level, const Progress& progress);

}  // namespace esker::ops
