#include "ops/climate/geography.h"

#include "engine/climate.h"
#include "ops/climate/weather.h"

namespace esker::ops::climate {
namespace {

// Lengths are degrees of arc, and temperatures °C. The constants are fitted to places on Earth: see docs/climate.md.
constexpr double kCoastReach = 12;
constexpr double kFetch = 20;          // The land over which sea air turns continental.
constexpr double kUpwindShare = 0.65;  // Of continentality. The rest comes from all round.
constexpr double kColdCurrent = 7;     // Off west coasts in the subtropics, as the Humboldt and the Benguela.
constexpr double kWarmDrift = 12;      // Off west coasts near 60 degrees, as the North Atlantic's.
constexpr double kPolarCurrent = 6;    // Off east coasts there, as the Labrador and the Oyashio.
constexpr double kTropicalLand = 3;    // Continents are this much warmer than the sea in the subtropics,
constexpr double kPolarLand = 6;       // and this much colder at the poles.
constexpr double kMaritimeSwing = 4;
constexpr double kContinentalSwing = 27;

// Each cell takes the 3 x 3 samples round it, with a tent's weights.
void gather(const Raster& ground, bool has_sea, Geography& planet) {
  constexpr float kHighest = 12000;  // Metres. Higher ground stops no more air.
  planet.land = planet.height = SphereMap(kMapCells);
  planet.crest = SphereMap(kMapCells, -kHighest);
  for (Index i = 0; i < kMapCells; ++i) {
    for (Index k = 0; k < 9; ++k) {
      const Index column = floor_mod(2 * (i % kMapColumns) + k % 3 - 1, 2 * kMapColumns);
      const Index row = std::clamp<Index>(2 * (i / kMapColumns) + k / 3 - 1, 0, ground.height() - 1);
      const float z = std::isnan(ground(column, row)) ? 0 : ground(column, row);
      const float weight = (k % 3 == 1 ? 0.5F : 0.25F) * (k / 3 == 1 ? 0.5F : 0.25F);
      const float surface = std::clamp(z, has_sea ? 0 : -kHighest, kHighest);
      planet.land[i] += !has_sea || z > 0 ? weight : 0;
      planet.height[i] += weight * surface;
      planet.crest[i] = std::max(planet.crest[i], surface);
    }
  }
}

// A shore faces west by as much as there is more land to its east than to its west, so an island counts for little.
void find_coasts(Geography& planet) {
  const SphereMap westward = trailed(planet.land, kCoastReach);
  const SphereMap eastward = trailed(planet.land, -kCoastReach);
  const SphereMap facing = blurred(map_of([&](Index i, Index) { return eastward[i] - westward[i]; }), 2.5);
  const auto side = [&](double sign) {
    return map_of([&](Index i, Index) {
      const double toward = std::max(sign * facing[i], 0.0);
      return toward * toward / (toward + 0.1);
    });
  };
  planet.west_coast = side(1);
  planet.east_coast = side(-1);
}

// `solid` is land and sea ice. Upwind is west in the westerlies, and east in the trades.
SphereMap continentality(const SphereMap& solid) {
  const SphereMap westward = trailed(solid, kFetch);
  const SphereMap eastward = trailed(solid, -kFetch);
  const SphereMap upwind = blurred(map_of([&](Index i, Index row) {
                                     const double westerly = maths::smoothstep((std::abs(latitude_of(row)) - 12) / 24);
                                     return maths::lerp<double>(eastward[i], westward[i], westerly);
                                   }),
                                   3);
  const SphereMap around = blurred(solid, 3);
  return map_of([&](Index i, Index) { return maths::lerp<double>(around[i], upwind[i], kUpwindShare); });
}

}  // namespace

Geography geography_of(const Raster& ground, bool has_sea, double tilt, double warming) {
  Geography planet;
  gather(ground, has_sea, planet);
  find_coasts(planet);
  planet.seasons = maths::direction_degrees(tilt).y / maths::direction_degrees(kEarthTilt).y;
  std::vector<double> zonal(kMapRows);
  for (Index row = 0; row < kMapRows; ++row) zonal[row] = kEarthMean + zonal_warmth(latitude_of(row), tilt);

  const SphereMap by_sea = map_of([&](Index i, Index row) {
    const double latitude = std::abs(latitude_of(row));
    const double drift = kWarmDrift * bell(latitude - 62, 16) - kColdCurrent * bell(latitude - 21, 15);
    return zonal[row] + drift * planet.west_coast[i] - kPolarCurrent * bell(latitude - 55, 15) * planet.east_coast[i];
  });
  planet.continental = continentality(map_of([&](Index i, Index) {
    const double frozen = maths::smoothstep((-2 - by_sea[i] - warming) / 10);
    return maths::lerp<double>(planet.land[i], 1, 0.7 * frozen);
  }));
  planet.warmth = map_of([&](Index i, Index row) {
    const double polar = maths::square(1 - maths::square(parallel_of(row)));
    const double by_land = kTropicalLand * bell(std::abs(latitude_of(row)) - 22, 18) - kPolarLand * polar;
    return by_sea[i] + by_land * planet.continental[i];
  });
  planet.swing = map_of([&](Index i, Index row) {
    const double sine = std::sqrt(1 - maths::square(parallel_of(row)));
    const double sunlight = planet.seasons * sine * saturated(3 * sine);
    return sunlight * (kMaritimeSwing + (kContinentalSwing - kMaritimeSwing) * planet.continental[i]);
  });
  return planet;
}

}  // namespace esker::ops::climate
