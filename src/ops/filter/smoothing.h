// Symmetric, separable filters, and the coarser grids on which wide ones run.
#pragma once

#include "core/grid.h"
#include "core/raster.h"

namespace esker::ops {

// One side of a symmetric filter, from its centre outwards. Each has exactly the variance of the continuous shape,
// however few samples that spans, so heights change smoothly with the radius all the way down to none.
using Weights = std::vector<double>;

constexpr double kGaussianCutoff = 4;  // Standard deviations.

// Both sizes are in samples.
Weights gaussian_weights(double sigma);
Weights box_weights(double half_width);

// `in` has the window of `out`, and a halo as wide as the filters.
void smooth(ConstView in, const Weights& along_row, const Weights& along_column, View out);

// `grid`, but with samples about `step` metres apart along any axis on which it is finer than that.
Grid coarsened(const Grid& grid, double step);

}  // namespace esker::ops
