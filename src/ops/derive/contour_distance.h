// The signed Euclidean distance transform of a contour.
#pragma once

#include <functional>

#include "core/grid.h"
#include "core/progress.h"
#include "core/raster.h"

namespace esker::ops {

// Metres from each sample to where `values`, which cover grid.whole(), cross `level`; positive where they are above it.
// No distance is longer than the grid's diagonal, which is the answer if there is no contour. Voids stay voids.
Raster contour_distance(const Grid& grid, const Raster& values, double level, const Progress& progress);

// Calls `visit` with the ends of each segment of that contour, in columns and rows.
void trace_contour(const Raster& values, double level, const std::function<void(Vec2 from, Vec2 to)>& visit);

}  // namespace esker::ops
