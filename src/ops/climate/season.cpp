#include "ops/climate/season.h"

#include "ops/climate/weather.h"

namespace esker::ops::climate {
namespace {

// Lengths are degrees of arc, heights metres, and winds degrees a step, which is about half a day. The constants are
// fitted to places on Earth: see docs/climate.md.

// Belts and winds.
constexpr double kSeaShift = 8.3;   // How far the belts follow the sun over an ocean,
constexpr double kLandShift = 9.8;  // and how much farther toward a summer continent.
constexpr double kTrades = 2.6;
constexpr double kInflow = 0.6;  // Toward the convergence zone.
constexpr double kTurning = 1;   // Of that inflow, by the planet's spin.
constexpr double kWesterlies = 3.6;
constexpr double kWesterlyLatitude = 54;
constexpr double kThermalLow = 21;
constexpr double kPlateauLow = 13;  // More for each kilometre of height.
constexpr double kOceanHigh = 27;
constexpr double kLowWidth = 7.5;
constexpr double kFriction = 0.3;  // As a share of the Coriolis parameter at a pole.

// What lifts the air: shares of its water that fall in a step.
constexpr double kShowers = 0.011;
constexpr double kConvergenceZone = 0.17;
constexpr double kLandConvection = 0.45;  // More of that over land.
constexpr double kZoneWidth = 14;
constexpr double kStorms = 0.081;
constexpr double kStormLatitude = 52;
constexpr double kStormWidth = 14;
constexpr double kWinterStorms = 0.38;
constexpr double kStormShift = 9.3;
constexpr double kEastCoastRain = 0.038;
constexpr double kSummerShowers = 0.019;
// Natural logarithms of factors on that lift.
constexpr double kPolewardLift = 0.41;
constexpr double kConvergenceLift = 2.1;
constexpr double kInversion = 1.6;
constexpr double kInversionWidth = 11;
constexpr double kPlateauDescent = 2.7;
constexpr double kDesertDescent = 3.2;
constexpr double kDesertLatitude = 21;
constexpr double kDesertWidth = 11;
constexpr double kMonsoonLift = 11;
constexpr double kJetDescent = 3.2;

// Water.
constexpr int kSteps = 28;
constexpr double kEvaporation = 0.11;     // The share of its deficit that air makes up in a step over the sea.
constexpr double kRecycling = 0.59;       // The share of rain on land that returns to the air.
constexpr double kForestRecycling = 0.6;  // Of the rest, on the equator.
constexpr double kRainOut = 1.4;
constexpr double kVapourHeight = 1800;
constexpr double kWaterPerDegree = 0.042;
constexpr double kHumidityPower = 0.96;
constexpr double kYield = 54000;

// Mountains.
constexpr double kAscentHeight = 520;
constexpr double kRuggedHeight = 1200;
constexpr double kShadowHeight = 580;
constexpr double kTropicalShelter = 0.83;  // Thunderstorms heed the ground less than fronts do.
constexpr double kShadowKept = 0.75;       // After each degree.

struct Circulation {
  SphereMap belt;  // Degrees north of the intertropical convergence zone, which lies at the equator in spring.
  Vectors wind;
  SphereMap lift;  // By the winds that land and sea add to the belts: a logarithm.
};

// 1 in the summer hemisphere at midsummer on Earth, and -1 in the other.
double summer_at(Index row, double sun) { return sun * saturated(latitude_of(row) / 15); }

SphereMap belt_of(const Geography& planet, double sun) {
  SphereMap pull(kMapCells);  // By the land in the summer's tropics: only its row on the equator is used.
  const Index equator = kMapRows / 2;
  constexpr Index kTropics = 28;
  for (Index column = 0; column < kMapColumns; ++column) {
    for (Index away = 5; away <= kTropics; ++away) {
      pull[cell_at(column, equator)] += planet.land[cell_at(column, equator + (sun > 0 ? -away : away))];
    }
  }
  pull = blurred_zonally(std::move(pull), 9);
  return map_of([&](Index i, Index row) {
    const double land = pull[equator * kMapColumns + i % kMapColumns] / (kTropics - 4);
    return latitude_of(row) - sun * (kSeaShift + kLandShift * land) * bell(latitude_of(row), 45) * parallel_of(row);
  });
}

// Summer land draws a low, and winter land a high. Subtropical highs sit over the cold east of each ocean.
SphereMap pressure_of(const Geography& planet, double sun) {
  return blurred(map_of([&](Index i, Index row) {
                   const double latitude = std::abs(latitude_of(row));
                   const double summer = summer_at(row, sun);
                   const double plateau = std::clamp(planet.height[i] / 1000.0, 0.0, 5.0);
                   const double low =
                       summer * kThermalLow * planet.land[i] + std::max(summer, 0.0) * kPlateauLow * plateau;
                   return kOceanHigh * bell(latitude - 30, 14) * (1 - planet.land[i]) - low * bell(latitude - 30, 28);
                 }),
                 kLowWidth);
}

// The wind in which pressure, friction and the Coriolis force balance (Lindzen & Nigam 1987).
Vectors balanced_wind(const SphereMap& pressure) {
  const SphereMap zonal = blurred_zonally(pressure, 400);  // The belts stand for this part.
  Vectors wind = gradient_of(map_of([&](Index i, Index) { return pressure[i] - zonal[i]; }));
  for (Index row = 0; row < kMapRows; ++row) {
    const double spin = maths::direction_degrees(latitude_of(row)).y;
    const double inertia = kFriction * kFriction + spin * spin;
    for (Index i = row * kMapColumns; i < (row + 1) * kMapColumns; ++i) {
      const Vec2 slope{wind.east[i], wind.north[i]};
      wind.east[i] = float(-(kFriction * slope.x + spin * slope.y) / inertia);
      wind.north[i] = float((spin * slope.x - kFriction * slope.y) / inertia);
    }
  }
  return wind;
}

Circulation circulation_of(const Geography& planet, double sun) {
  Circulation air{belt_of(planet, sun), balanced_wind(pressure_of(planet, sun))};
  const SphereMap spreading_east = gradient_of(air.wind.east).east;
  const SphereMap spreading_north = gradient_of(air.wind.north).north;
  // Air rises where it converges, and where it moves poleward: Sverdrup balance, which puts deserts west of monsoons
  // (Rodwell & Hoskins 2001).
  air.lift = blurred(map_of([&](Index i, Index row) {
                       const double poleward = air.wind.north[i] * saturated(latitude_of(row) / 10);
                       return kPolewardLift * poleward * bell(std::abs(latitude_of(row)) - 28, 22) -
                              kConvergenceLift * (spreading_east[i] + spreading_north[i]);
                     }),
                     2);
  for (Index i = 0; i < kMapCells; ++i) {
    const double belt = air.belt[i];
    const double inflow = -kInflow * saturated(belt / 4) * bell(belt, 24);
    const double turned = kTurning * inflow * saturated(latitude_of(i / kMapColumns) / 6);
    const double westerly = bell(std::abs(belt) - kWesterlyLatitude, 16);
    air.wind.east[i] += float(turned - kTrades * bell(belt, 24) + kWesterlies * westerly);
    air.wind.north[i] += float(inflow + 0.15 * kWesterlies * westerly * saturated(belt));
  }
  return air;
}

// The share of the air's water that falls in a step, on level ground.
SphereMap rain_rate(const Geography& planet, const Circulation& air, double sun) {
  constexpr double kFastestRain = 0.4;
  return map_of([&](Index i, Index row) {
    const double latitude = std::abs(latitude_of(row));
    const double summer = saturated(summer_at(row, sun));
    const double poleward = std::min(latitude - kStormLatitude - kStormShift * summer, 0.0);
    const double storms = kStorms * (1 - kWinterStorms * summer) * bell(poleward, kStormWidth);
    const double onshore = kEastCoastRain * planet.flanks.east[i] * bell(latitude - 30, 16);
    const double showers = kShowers + kSummerShowers * std::max(summer, 0.0) * planet.land[i] * bell(latitude - 50, 20);
    const double inversion =
        kInversion * planet.coasts.west[i] * bell(latitude - 20 - kStormShift * summer, kInversionWidth);
    // Air sinks over wide subtropical land, to the west of a heated plateau (Rodwell & Hoskins 1996), and under the
    // jets that cross the equator along east coasts.
    const double descent = kDesertDescent * planet.landlocked[i] * bell(latitude - kDesertLatitude, kDesertWidth) +
                           kPlateauDescent * (1 + summer) * saturated(2 * planet.plateau_east[i]) / 2 *
                               bell(latitude - kDesertLatitude, 16) +
                           kJetDescent * planet.coasts.east[i] * bell(latitude, 16);
    const double monsoon = kMonsoonLift * std::max(summer, 0.0) * planet.foreland[i] * bell(latitude - 20, 14);
    const double convection = kConvergenceZone * (1 + kLandConvection * planet.land[i]) * bell(air.belt[i], kZoneWidth);
    const double rate = showers + storms + onshore + convection;
    return kFastestRain *
           saturated(rate * maths::exp(1.5 * saturated(air.lift[i] / 1.5) + monsoon - inversion - descent) /
                     kFastestRain);
  });
}

// The water in the air, as a share of what it holds at 27 °C, once evaporation, wind and rain have balanced.
SphereMap carry_water(const Geography& planet, const Vectors& wind, const SphereMap& rate, const SphereMap& full) {
  constexpr double kSoilWater = 0.002;  // Of kEvaporation, so that a planet with no sea has a trace of rain.
  const SphereMap gain = map_of([&](Index i, Index) { return kEvaporation * (1 + kSoilWater - planet.land[i]); });
  const SphereMap kept = map_of([&](Index i, Index row) {
    const double recycled = maths::lerp(kRecycling, 1.0, kForestRecycling * bell(latitude_of(row), 14));
    return (1 - gain[i]) / (1 + kRainOut * rate[i] * (1 - recycled * planet.land[i]));
  });
  const SphereMap most = map_of(
      [&](Index i, Index) { return 1.2 * full[i] * maths::exp(-std::max(planet.height[i], 0.0F) / kVapourHeight); });
  const SphereMap sea = blurred(map_of([&](Index i, Index) { return 1.05 - planet.land[i]; }), 12);
  SphereMap water = map_of([&](Index i, Index) { return full[i] * std::min(1.5F * sea[i], 0.8F); });
  const Advection advected(wind);
  for (int step = 0; step < kSteps; ++step) {
    water = advected(stirred(water));
    for (Index i = 0; i < kMapCells; ++i) water[i] = std::min(kept[i] * water[i] + gain[i] * full[i], most[i]);
  }
  return water;
}

// The logarithm of what the ground does to the rain: more on rugged ground and where the wind climbs, and less behind a
// crest.
SphereMap relief_effect(const Geography& planet, Vectors wind) {
  for (Index i = 0; i < kMapCells; ++i) {
    const float speed = std::sqrt(maths::square(wind.east[i]) + maths::square(wind.north[i]) + 0.5F);
    wind.east[i] /= speed;
    wind.north[i] /= speed;
  }
  const Advection advected(wind);
  SphereMap barrier = planet.crest;
  for (int degree = 0; degree < 8; ++degree) {
    barrier = advected(barrier);
    for (Index i = 0; i < kMapCells; ++i) {
      barrier[i] = planet.crest[i] + float(kShadowKept) * std::max(barrier[i] - planet.crest[i], 0.0F);
    }
  }
  const Vectors slope = gradient_of(planet.crest);
  return map_of([&](Index i, Index row) {
    const double ascent = (slope.east[i] * wind.east[i] + slope.north[i] * wind.north[i]) / kAscentHeight;
    const double shadow = 2.5 * saturated((barrier[i] - planet.crest[i]) / kShadowHeight / 2.5);
    const double rugged = saturated((planet.crest[i] - planet.height[i]) / kRuggedHeight);
    return (1.3 * saturated(ascent) + rugged - shadow) * (1 - kTropicalShelter * bell(latitude_of(row), 32));
  });
}

}  // namespace

SphereMap season_rain(const Geography& planet, double sun) {
  const double strength = sun * std::min(planet.seasons, 2.0);
  const Circulation air = circulation_of(planet, strength);
  const SphereMap rate = rain_rate(planet, air, strength);
  // Clausius and Clapeyron's law.
  const SphereMap full = map_of([&](Index i, Index row) {
    const double temperature = planet.warmth[i] + (latitude_of(row) < 0 ? -sun : sun) * planet.swing[i];
    return maths::exp(kWaterPerDegree * (std::clamp(temperature, -50.0, 32.0) - 27));
  });
  const SphereMap water = carry_water(planet, air.wind, rate, full);
  const SphereMap relief = relief_effect(planet, air.wind);
  return map_of([&](Index i, Index) {
    return kYield * rate[i] * water[i] * maths::exp(relief[i] + kHumidityPower * (water[i] / full[i] - 0.8));
  });
}

}  // namespace esker::ops::climate
