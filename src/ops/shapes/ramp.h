// Footprints that rise in a straight line: the cone, the frustum and the wedge.
#pragma once

#include "ops/shapes/outline.h"

namespace esker::shapes {

enum class Ramp { smooth, straight, wedge };

// For a circle or a rectangle whose `ramp` is not smooth. One given no size spans `share` of the world's scale_of.
Footprint straight_ramp(Ramp ramp, OutlineKeys::Type type, const OutlineKeys& keys, double share,
                        const Setting& setting);

}  // namespace esker::shapes
