#include "render/perspective/climate_map.h"

#include "core/metric.h"
#include "core/parallel.h"
#include "globe/inland_water.h"
#include "render/perspective/grain.h"
#include "render/perspective/space.h"
#include "render/shading.h"

namespace esker::perspective {
namespace {

constexpr Index kColumns = 513;
constexpr float kLapseRate = 0.0065F;  // °C a metre, as the field `temperature` has it.

// Seasons grow stronger toward the poles.
Weather weather_of(double mean, double rain, double latitude) {
  const double sine = std::sin(latitude * kDegree);
  return {mean, mean + 2 + 12 * sine * sine, rain};
}

}  // namespace

Weather ClimateMap::at(Vec2 degrees, double height) const {
  const Vec2 place = Vec2{degrees.x + 180, 90 - degrees.y} * (double(kColumns - 1) / 360);
  const Cell cell(place, warmth.width(), warmth.height());
  const double mean = cell.blend(warmth) - kLapseRate * std::max(height, 0.0);
  return weather_of(mean, cell.blend(rain), degrees.y);
}

bool is_colored_by_climate(const Terrain& terrain) {
  const auto is_climate = [](const FieldRecipe& field) {
    return field.name == "temperature" || field.name == "rainfall";
  };
  return terrain.world().air && terrain.materials().empty() &&
         std::ranges::none_of(terrain.recipe().fields, is_climate) && globe::is_eroded_planet(terrain);
}

// Flat noise along each axis, which counts where the sphere faces that way.
double grain_round(Vec3 up, double longest, double shortest) {
  const auto along = [&](Vec2 at, double facing) { return facing * grain_at(at, longest, shortest, 0.8).value; };
  return along({up.x, up.y}, up.z) + along({up.y + 3, up.z}, up.x) + along({up.z, up.x + 7}, up.y);
}

ClimateMap climate_map_of(const Terrain& terrain, const Progress& progress) {
  const Grid grid = Grid::of_planet(terrain.world().grid.planet.value_or(Ellipsoid{}), kColumns);
  const auto read = [&](const Surface& surface) {
    Raster values = surface.read(grid, grid.whole(), progress);
    std::ranges::replace_if(
        values.samples(), [](float value) { return std::isnan(value); }, 0.0F);
    return values;
  };
  ClimateMap map{read(terrain.field("temperature", progress)), read(terrain.field("rainfall", progress))};
  const Raster heights = read(terrain.heights());
  const auto sea = float(terrain.world().sea_level.value_or(0));
  const Metric metric(grid, grid.whole());
  for (Index r = 0; r < grid.rows; ++r) {
    for (Index c = 0; c < grid.columns; ++c) {
      const auto fray = float(grain_round(metric.up(c, r), 0.15, 0.015));
      map.warmth(c, r) += kLapseRate * std::max(heights(c, r) - sea, 0.0F) - 0.8F * fray;
      map.rain(c, r) *= std::exp(0.2F * fray);
    }
  }
  return map;
}

Image paint_climate(const Terrain& piece, const Grid& grid, const Raster& heights, const Progress& progress) {
  constexpr float kAsMaterial = 1.25F;  // A material's colour is dimmed where it is drawn, and a cover's is not.
  const Raster warmth = piece.field("temperature", progress).read(grid, heights.window(), progress);
  const Raster rain = piece.field("rainfall", progress).read(grid, heights.window(), progress);
  const World& world = piece.world();
  Image paint(heights.width(), heights.height());
  parallel_for(heights.height(), [&](Index r) {
    for (Index c = 0; c < heights.width(); ++c) {
      if (std::isnan(warmth(c, r))) continue;
      const Vec2 gradient = cell_gradient(heights.view(), std::min(c, heights.width() - 2),
                                          std::min(r, heights.height() - 2), grid.spacing());
      const Vec2 at = grid.position(heights.window().column + c, heights.window().row + r);
      const Site site{.height = heights(c, r) - world.sea_level.value_or(0),
                      .coast = world.sea_level.has_value(),
                      .slope = length(gradient),
                      .patches = grain_at(at, 9000, 150, 0.7).value};
      paint(c, r) =
          to_srgb(living_cover(site, weather_of(warmth(c, r), rain(c, r), world.piece->center.y)).color * kAsMaterial);
    }
  });
  return paint;
}

}  // namespace esker::perspective
