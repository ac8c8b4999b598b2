// A planet's climate, from its land and sea. It works in angles, so a small planet has the belts of a large one.
#pragma once

#include "core/progress.h"
#include "core/raster.h"
#include "engine/climate.h"
#include "ops/climate/weather.h"

namespace esker::ops::climate {

inline constexpr Index kGroundColumns = 721;

// `ground` is a whole Grid::of_planet with kGroundColumns, in metres above the sea, or above 0 if there is none.
// The result has the cells of a SphereMap.
WeatherMap planet_weather(const Raster& ground, bool has_sea, const ClimateKeys& keys, const Progress& progress);

}  // namespace esker::ops::climate
