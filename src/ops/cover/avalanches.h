// Where snow that slides off steep ground comes to rest.
#pragma once

#include "engine/op.h"
#include "engine/surface.h"
#include "ops/cover/shaping.h"

namespace esker::ops::cover {

// Metres between the samples on which it slides, if the grid is as fine.
inline constexpr double kAvalancheCell = 8;

// The share of its snow that ground with this gradient holds: all of it up to 33 degrees, and none from 55.
inline double snow_held(double gradient) { return ramp(gradient, 1.43, 0.65); }

// For `prepare`: the depth that comes down from above, in multiples of what falls.
Surface avalanche_deposits(const Setting& setting);

}  // namespace esker::ops::cover
