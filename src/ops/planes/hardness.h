// What a `hardness` field means, to `erode` and `thermal` alike.
#pragma once

#include "hydrology/rough_maths.h"
#include "ops/planes/plane.h"

namespace esker::erosion {

// The factor on slopes: a half at 0, and two at 1.
inline float hardness_factor(float field) { return rough_exp2(2 * between(field, 0, 1) - 1); }

}  // namespace esker::erosion
