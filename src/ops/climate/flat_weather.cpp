#include "ops/climate/flat_weather.h"

#include <array>

namespace esker::ops::climate {
namespace {

constexpr double kMetresADegree = 111195;

// Round figures for Earth's lowlands, every ten degrees from the equator.
struct Zone {
  double rain;    // Millimetres.
  double summer;  // As in Weather.
  double driest;
  double swing;
};
constexpr std::array<Zone, 10> kZones{{{2300, 0.5, 0.05, 0.5},
                                       {1300, 0.8, 0.005, 2},
                                       {220, 0.8, 0.005, 5},
                                       {200, 0.3, 0.005, 8},
                                       {780, 0.42, 0.045, 9.5},
                                       {850, 0.52, 0.06, 11},
                                       {620, 0.58, 0.05, 14},
                                       {330, 0.6, 0.04, 14},
                                       {170, 0.6, 0.04, 12},
                                       {120, 0.6, 0.04, 11}}};

Zone zone_at(double latitude) {
  const double place = std::abs(latitude) / 10;
  const std::size_t below = std::min(std::size_t(place), kZones.size() - 2);
  const auto between = [&](double Zone::*member) {
    return maths::lerp(kZones[below].*member, kZones[below + 1].*member, place - double(below));
  };
  return {between(&Zone::rain), between(&Zone::summer), between(&Zone::driest), between(&Zone::swing)};
}

// Lowlands in the middle latitudes are warmer than the mean of their parallel.
double lowland_warmth(double latitude) {
  return kEarthMean + zonal_warmth(latitude, kEarthTilt) + 2 * bell(std::abs(latitude) - 38, 22);
}

Raster raster_of(const Window& window, auto value) {
  Raster result(window);
  for (Index i = 0; i < window.samples(); ++i) result.samples()[i] = float(value(i));
  return result;
}

// What lies `metres` east and north of each cell.
Raster shifted(const FlatLand& land, const Raster& from, Vec2 metres) {
  const Vec2 cells{metres.x / land.cell.x, -metres.y / land.cell.y};
  const Vec2 whole{std::floor(cells.x), std::floor(cells.y)};
  const auto across = float(cells.x - whole.x);
  const auto down = float(cells.y - whole.y);
  const auto sources = [&](Index count, double offset) {
    std::vector<Index> indices(count + 1);
    for (Index i = 0; i <= count; ++i) {
      const Index source = i + Index(offset);
      indices[i] = land.wraps ? floor_mod(source, count) : std::clamp<Index>(source, 0, count - 1);
    }
    return indices;
  };
  const std::vector<Index> columns = sources(from.width(), whole.x);
  const std::vector<Index> rows = sources(from.height(), whole.y);
  Raster result(from.window());
  for (Index r = 0; r < from.height(); ++r) {
    for (Index c = 0; c < from.width(); ++c) {
      const auto along = [&](Index row) {
        return maths::lerp(from(columns[c], row), from(columns[c + 1], row), across);
      };
      result(c, r) = maths::lerp(along(rows[r]), along(rows[r + 1]), down);
    }
  }
  return result;
}

// The mean of what lies about `step` away. The wind veers, so shadows blur as they lengthen.
Raster fanned(const FlatLand& land, const Raster& from, Vec2 step) {
  const Vec2 aside = Vec2{-step.y, step.x} * 0.3;
  const Raster left = shifted(land, from, step * 0.95 + aside);
  const Raster middle = shifted(land, from, step);
  const Raster right = shifted(land, from, step * 0.95 - aside);
  return raster_of(from.window(),
                   [&](Index i) { return (left.samples()[i] + middle.samples()[i] + right.samples()[i]) / 3; });
}

// What the air has crossed. Each pass doubles the distance, up to the land's reach.
struct Upwind {
  Raster barrier;  // The highest ground, which counts for less with distance.
  Raster ground;   // The mean height.
  Raster sea;      // The share that is sea.
};

Upwind look_upwind(const FlatLand& land, const Raster& surface, Raster sea, Vec2 upwind) {
  Upwind seen{surface, surface, std::move(sea)};
  int passes = 0;
  while (std::ldexp(land.reach, -passes - 1) >= 0.75 * std::max(land.cell.x, land.cell.y)) ++passes;
  for (; passes > 0; --passes) {
    const double step = std::ldexp(land.reach, -passes);
    const Raster barrier = fanned(land, seen.barrier, upwind * step);
    const Raster ground = fanned(land, seen.ground, upwind * step);
    const Raster water = fanned(land, seen.sea, upwind * step);
    const auto kept = float(1 - step / land.reach);
    const float weight = 0.5F * kept;
    for (Index i = 0; i < surface.window().samples(); ++i) {
      float& highest = seen.barrier.samples()[i];
      highest = std::max(highest, maths::lerp(surface.samples()[i], barrier.samples()[i], kept));
      seen.ground.samples()[i] = maths::lerp(seen.ground.samples()[i], ground.samples()[i], weight);
      seen.sea.samples()[i] = maths::lerp(seen.sea.samples()[i], water.samples()[i], weight);
    }
  }
  return seen;
}

}  // namespace

WeatherMap flat_weather(const FlatLand& land, const ClimateKeys& keys) {
  constexpr double kAscentHeight =
      700;  // Metres of climb, and of shelter, that change the rain by about a factor of e.
  constexpr double kShadowHeight = 800;
  constexpr double kSeaRain = 0.35;  // Air straight from the sea brings this much more,
  constexpr double kSeaCalm = 0.45;  // and takes this much off the seasons.
  const Window& window = land.ground.window();
  const std::span<const float> ground = land.ground.samples();
  const Raster surface = raster_of(window, [&](Index i) {
    return std::isnan(ground[i]) ? 0 : std::clamp(ground[i], land.has_sea ? 0 : -1e7F, 1e7F);
  });
  const Vec2 bearing = maths::direction_degrees(keys.wind.value_or(std::abs(keys.latitude) < 30 ? 90 : 270));
  const Upwind upwind =
      look_upwind(land, surface, raster_of(window, [&](Index i) { return land.has_sea && ground[i] <= 0; }),
                  {bearing.y, bearing.x});

  const double warmer = keys.temperature ? *keys.temperature - lowland_warmth(keys.latitude) : 0;
  const double wetter = keys.rainfall ? *keys.rainfall / zone_at(keys.latitude).rain : 1;
  WeatherMap map{window, std::vector<Weather>(window.samples())};
  for (Index r = 0; r < window.height; ++r) {
    const double north = land.spans_latitudes ? (double(window.height - 1) / 2 - double(r)) * land.cell.y : 0;
    const double latitude = std::clamp(keys.latitude + north / kMetresADegree, -90.0, 90.0);
    const Zone zone = zone_at(latitude);
    const double warmth = warmer + lowland_warmth(latitude);
    for (Index i = r * window.width; i < (r + 1) * window.width; ++i) {
      const double height = surface.samples()[i];
      const double sea = upwind.sea.samples()[i];
      const double climb = std::max(height - upwind.ground.samples()[i], 0.0);
      const double shelter = upwind.barrier.samples()[i] - height;
      const double relief = saturated(climb / kAscentHeight) - 2 * saturated(shelter / kShadowHeight / 2);
      map.cells[i] = {.warmth = float(warmth),
                      .swing = float(zone.swing * (1 - kSeaCalm * sea)),
                      .root_rain = float(std::sqrt(wetter * zone.rain * (1 + kSeaRain * sea) * maths::exp(relief))),
                      .summer = float(zone.summer),
                      .driest = float(zone.driest),
                      .height = float(height)};
    }
  }
  return map;
}

}  // namespace esker::ops::climate
