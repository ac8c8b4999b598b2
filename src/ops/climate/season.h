// One season's winds on a planet, and the rain that they bring.
#pragma once

#include "ops/climate/geography.h"

namespace esker::ops::climate {

// Millimetres a year, if the season lasted that long. `sun` runs from -1 in the northern winter to 1 in its summer.
SphereMap season_rain(const Geography& planet, double sun);

}  // namespace esker::ops::climate
