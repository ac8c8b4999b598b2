// The coarsest level, which is made whole: a bounded world, or one province of an endless one.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// `outside` is 1 on the cells of `window` that are not to be made, and that no water may cross; it may be empty. The
// window of a wrapped world is its domain.
Patch first_level(const Country& country, const Window& window, const Outlets& outside, const Progress& progress);

}  // namespace esker::erosion::physical
