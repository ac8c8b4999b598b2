#include "ops/climate/geography.h"

#include "engine/climate.h"
#include "ops/climate/weather.h"

namespace esker::ops::climate {
namespace {

// Lengths are degrees of arc, and temperatures °C. The constants are fitted to places on Earth: see docs/climate.md.
constexpr double kCoastReach = 11;
constexpr double kBasinReach = 35;
constexpr double kFetch = 15;           // The land over which sea air turns continental.
constexpr double kUpwindShare = 0.6;    // Of continentality. The rest comes from all round.
constexpr double kColdCurrent = 7;      // Off west coasts in the subtropics, as the Humboldt and the Benguela.
constexpr double kWarmDrift = 13;       // Off west coasts near 60 degrees, as the North Atlantic's.
constexpr double kPolarCurrent = 7.4;   // Off east coasts there, as the Labrador and the Oyashio.
constexpr double kTropicalLand = 7.2;   // Continents are this much warmer than the sea in the subtropics,
constexpr double kPolarLand = 3;        // and this much colder at the poles.
constexpr double kOpenSea = 4;          // Open water near 60 degrees warms the air.
constexpr double kPlateauWarmth = 2.1;  // For each kilometre: broad high ground heats the air above it.
constexpr double kSeaIce = 0.25;        // How much like land it is.
constexpr double kLandlockedReach = 17;
constexpr double kPlateauReach = 44;
constexpr double kMaritimeSwing = 2.5;
constexpr double kContinentalSwing = 28;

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
Coasts coasts_of(const SphereMap& land, double reach) {
  const SphereMap westward = trailed(land, reach);
  const SphereMap eastward = trailed(land, -reach);
  const SphereMap facing = blurred(map_of([&](Index i, Index) { return eastward[i] - westward[i]; }), 2.5);
  const auto side = [&](double sign) {
    return map_of([&](Index i, Index) {
      const double toward = std::max(sign * facing[i], 0.0);
      return toward * toward / (toward + 0.1);
    });
  };
  return {side(1), side(-1)};
}

// `upland` is the height of the ground round about, in kilometres.
void find_plateaus(const SphereMap& upland, Geography& planet) {
  constexpr Index kForeland = 9;
  const SphereMap to_west = trailed(upland, kPlateauReach);
  const SphereMap to_east = trailed(upland, -kPlateauReach);
  planet.plateau_east = blurred(map_of([&](Index i, Index) { return to_east[i] - to_west[i]; }), 7);
  const SphereMap foot = map_of([&](Index i, Index row) {
    const float poleward = upland[cell_at(i % kMapColumns, row + (latitude_of(row) > 0 ? -kForeland : kForeland))];
    return maths::smoothstep((poleward - upland[i] - 0.5) / 3) * maths::smoothstep(std::abs(latitude_of(row)) / 15);
  });
  planet.foreland = blurred(foot, 3.5);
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
  planet.coasts = coasts_of(planet.land, kCoastReach);
  planet.flanks = coasts_of(planet.land, kBasinReach);
  planet.landlocked = blurred(blurred_zonally(planet.land, kLandlockedReach), 3);
  const SphereMap upland =
      blurred(map_of([&](Index i, Index) { return std::clamp(planet.height[i] / 1000, 0.0F, 5.0F); }), 3);
  find_plateaus(upland, planet);
  planet.seasons = maths::direction_degrees(tilt).y / maths::direction_degrees(kEarthTilt).y;
  std::vector<double> zonal(kMapRows);
  for (Index row = 0; row < kMapRows; ++row) zonal[row] = kEarthMean + zonal_warmth(latitude_of(row), tilt);

  const SphereMap by_sea = map_of([&](Index i, Index row) {
    const double latitude = std::abs(latitude_of(row));
    const double drift = kWarmDrift * bell(latitude - 64, 16) * saturated(3 * planet.flanks.west[i]);
    const double upwelling = kColdCurrent * bell(latitude - 21, 15) * planet.coasts.west[i];
    return zonal[row] + drift - upwelling - kPolarCurrent * bell(latitude - 55, 15) * planet.flanks.east[i];
  });
  planet.continental = continentality(map_of([&](Index i, Index) {
    const double frozen = maths::smoothstep((-2 - by_sea[i] - warming) / 10);
    return maths::lerp<double>(planet.land[i], 1, kSeaIce * frozen);
  }));

  planet.warmth = map_of([&](Index i, Index row) {
    const double polar = maths::square(1 - maths::square(parallel_of(row)));
    const double by_land = kTropicalLand * bell(std::abs(latitude_of(row)) - 22, 18) - kPolarLand * polar;
    const double by_water = kOpenSea * bell(std::abs(latitude_of(row)) - 58, 16);
    return by_sea[i] + maths::lerp<double>(by_water, by_land, planet.continental[i]) +
           kPlateauWarmth * upland[i] * (1 - polar);
  });
  planet.swing = map_of([&](Index i, Index row) {
    const double sine = std::sqrt(1 - maths::square(parallel_of(row)));
    const double melting =
        0.5 * maths::smoothstep((-10 - planet.warmth[i] - warming) / 10);  // Takes the summer's heat.
    const double sunlight = planet.seasons * sine * saturated(3 * sine) * (1 - melting);
    return sunlight * (kMaritimeSwing + (kContinentalSwing - kMaritimeSwing) * planet.continental[i]);
  });
  return planet;
}

}  // namespace esker::ops::climate
