// What changes along a river. It is measured in meanders from the mouth, so it scales with the river.
#pragma once

#include "core/hash.h"
#include "hydrology/cells.h"
#include "hydrology/rough_maths.h"

namespace esker::ops {

// Value noise from -1 to 1, with a knot at each whole `place`. Each `key` gives another.
inline float wander(std::uint32_t key, float place) {
  const float knot = std::floor(place);
  const float t = place - knot;
  const auto draw = [&](std::uint32_t step) {
    return float(std::int32_t(hydrology::shuffled(std::uint32_t(std::int32_t(knot)) + step, key * 0x632BE5ABU) >> 8)) *
               0x1p-23F -
           1;
  };
  const float first = draw(0);
  return first + (draw(1) - first) * t * t * (3 - 2 * t);
}

// 0 for a river that meanders, and 1 for one that braids: it is large, and steep for its size (Leopold & Wolman 1957).
inline float braiding(float slope, float size) {
  using namespace hydrology;
  return ramp(slope * rough_exp2(0.44F * rough_log2(size)), 0.045F, 0.075F) * ramp(size, 6, 16);
}

}  // namespace esker::ops
