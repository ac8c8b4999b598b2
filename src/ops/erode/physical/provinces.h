// The first level of an endless world. It is cut along the input's own divides into provinces, each of which is eroded
// whole, and drains to its own shore or lake. So rivers are as long as in a bounded world, and no line is a seam.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// Provinces are kept in `cache`, under keys made from `key`.
Patch endless_first_level(const Country& country, const Window& window, BakeCache& cache, Hash key,
                          const Progress& progress);

}  // namespace esker::erosion::physical
