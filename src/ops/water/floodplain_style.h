// What a `rivers` layer keeps for the floodplains of all its blocks.
#pragma once

#include "ops/ground/grain.h"

namespace esker::ops {

struct FloodplainStyle {
  FloodplainStyle(const Setting& setting, float share, float source)
      : strength(share),
        threshold(source),
        rough(setting, "banks", {.wavelength = 11, .octaves = 3, .persistence = 0.6}),
        broad(setting, "bays", {.wavelength = 55, .octaves = 2, .persistence = 0.6}) {}

  float strength;   // From 0 to 1.
  float threshold;  // Square kilometres that the smallest river drains. Smaller valleys may have gullies.
  Grain rough;
  Grain broad;
};

}  // namespace esker::ops
