// A flat world's climate: that of its latitude, changed by what the wind has crossed.
#pragma once

#include "core/raster.h"
#include "engine/climate.h"
#include "ops/climate/weather.h"

namespace esker::ops::climate {

struct FlatLand {
  Raster ground;     // Metres above the sea, or above 0 if there is none.
  Vec2 cell;         // Metres.
  double reach = 0;  // How far upwind the ground matters, in metres.
  bool has_sea = false;
  bool wraps = false;  // `ground` repeats, and holds no repeated edge. If not, it stays as it is at its edges.
  bool spans_latitudes = false;  // The keys' latitude is only that of the middle row.
};

// A cell depends on no ground that is more than `reach` and this many cells away.
inline constexpr Index kFlatMargin = 16;

// The result has the ground's window.
WeatherMap flat_weather(const FlatLand& land, const ClimateKeys& keys);

}  // namespace esker::ops::climate
