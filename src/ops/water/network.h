// Turns the cells that streams pass through into smooth lines that run downhill.
#pragma once

#include "ops/water/lakes.h"
#include "ops/water/river.h"

namespace esker::hydrology {

struct RiverSizes {
  double threshold = 0;  // Square kilometres that a river drains at its source.
  double width = 0;      // Metres, where it drains one square kilometre.
  double depth = 0;      // The same.
};

// Rivers cross `lakes` at their level, and cut through the rim of every other hollow.
std::vector<River> trace_rivers(const Flooded& land, const Lakes& lakes, const RiverSizes& sizes);

}  // namespace esker::hydrology
