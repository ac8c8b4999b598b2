#include "ops/climate/planet_weather.h"

#include <array>

#include "core/parallel.h"
#include "ops/climate/season.h"

namespace esker::ops::climate {
namespace {

// The mean of a sine in each quarter of the year, taken by height: midwinter, the cool and warm months, and midsummer.
constexpr std::array kSuns{-0.9, -0.37, 0.37, 0.9};

// Cells crowd toward a pole. This leaves them no more detail along a parallel than along a meridian.
SphereMap evened(SphereMap map) { return blurred_zonally(std::move(map), 0.45); }

// A spline at a pole averages opposite cells of the next row, which must then give one value on every meridian.
void close_pole(WeatherMap& map, Index pole, Index next) {
  const auto mean_along = [&](Index row) {
    Weather mean;
    for (Index c = 0; c < kMapColumns; ++c) mean.add(map.at(c, row), 1.0F / kMapColumns);
    return mean;
  };
  std::fill_n(&map.cells[cell_at(0, pole)], kMapColumns, mean_along(pole));
  const Weather mean = mean_along(next);
  for (Index c = 0; c < kMapColumns / 2; ++c) {
    Weather& here = map.cells[cell_at(c, next)];
    Weather& opposite = map.cells[cell_at(c + kMapColumns / 2, next)];
    Weather shortfall = mean;
    shortfall.add(here, -0.5F);
    shortfall.add(opposite, -0.5F);
    here.add(shortfall, 1);
    opposite.add(shortfall, 1);
  }
}

}  // namespace

WeatherMap planet_weather(const Raster& ground, bool has_sea, const ClimateKeys& keys, const Progress& progress) {
  constexpr double kRainPerDegree = 0.025;  // Held & Soden 2006 give about 2%.

  const double warming = keys.temperature.value_or(kEarthMean) - kEarthMean;
  progress.report("finding the climate", 0);
  const Geography planet = geography_of(ground, has_sea, keys.tilt, warming);
  std::array<SphereMap, kSuns.size()> seasons;
  parallel_for(std::ssize(kSuns), [&](Index s) {
    progress.check();
    seasons[s] = evened(season_rain(planet, kSuns[s]));
  });
  const SphereMap rain =
      map_of([&](Index i, Index) { return (seasons[0][i] + seasons[1][i] + seasons[2][i] + seasons[3][i]) / 4; });
  const double scale = keys.rainfall ? *keys.rainfall / mean_of(rain) : maths::exp(kRainPerDegree * warming);
  const double warmer = kEarthMean + warming - mean_of(planet.warmth);
  const SphereMap height = evened(planet.height);

  WeatherMap map{{0, 0, kMapColumns, kMapRows}, std::vector<Weather>(kMapCells)};
  for (Index i = 0; i < kMapCells; ++i) {
    const double year = 4 * rain[i];
    const double northern = (seasons[2][i] + seasons[3][i]) / year - 0.5;
    // The more seasonal the year, the farther its driest month falls below the rest of that quarter.
    const double least = std::min({seasons[0][i], seasons[1][i], seasons[2][i], seasons[3][i]}) / year;
    map.cells[i] = {.warmth = float(planet.warmth[i] + warmer),
                    .swing = planet.swing[i],
                    .root_rain = float(std::sqrt(scale * rain[i])),
                    .summer = float(0.5 + northern * saturated(latitude_of(i / kMapColumns) / 2)),
                    .driest = float(least / 3 * 0.85 * std::sqrt(4 * least)),
                    .height = height[i]};
  }
  close_pole(map, 0, 1);
  close_pole(map, kMapRows - 1, kMapRows - 2);
  progress.report("finding the climate", 1);
  return map;
}

}  // namespace esker::ops::climate
