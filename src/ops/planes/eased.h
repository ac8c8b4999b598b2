// A soft corner, where one landform meets another.
#pragma once

#include "hydrology/cells.h"

namespace esker::ops {

// The positive part, with its corner rounded over `width` on each side.
inline float eased(float value, float width) {
  const float within = hydrology::between(value + width, 0, 2 * width);
  return within * within / (4 * width + 1e-20F) + hydrology::positive(value - width);
}

}  // namespace esker::ops
