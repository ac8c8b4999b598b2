// One height for each sample, where the shoulders of many lines overlap.
#pragma once

#include "ops/path/designs.h"

namespace esker::paths {

// Both write what the lines' footprint blends in. `ground` is what lies beneath the layer.

// The highest of the ridges, each as it would be alone, with the crease between two rounded. Their heights never add.
// With a `sign` of -1, the same for the deepest of valleys.
void join_ridges(const Lines& lines, const Designs& designs, double sign, ConstView ground, const Block& block);

// The mean of the lines' heights, weighted by how fully each covers the sample.
void join_roads(const Lines& lines, const Designs& designs, ConstView ground, const Block& block);

}  // namespace esker::paths
