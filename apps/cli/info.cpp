#include <fmt/core.h>

#include "city_report.h"
#include "commands.h"
#include "core/scratch.h"
#include "formats/heightmap.h"
#include "planet_map.h"
#include "recipe/reference.h"
#include "report.h"
#include "targets/heightmap_export.h"

namespace esker::cli {
namespace {

struct Description {
  Window window;
  Statistics statistics;
  std::string value_unit;
  std::optional<Extent> extent;
  Vec2 spacing;
  std::string place_unit = "m";
  std::string crs;
  std::optional<Ellipsoid> planet;
  std::vector<LayerSummary> layers;
  std::vector<globe::CityReport> cities;
};

Description describe_terrain(const Options& options, const Console& console) {
  const Terrain terrain = load_terrain(options, console);
  const Grid grid = map_of(terrain.world(), options).grid;
  const Window window = options.window.value_or(grid.written());
  const Surface surface = chosen_surface(terrain, options, console);
  surface.check_window(grid, window);
  const Statistics statistics = surface.statistics(grid, window, console.progress());
  check_finite(statistics);
  return {.window = window,
          .statistics = statistics,
          .value_unit = options.field.empty() ? "m" : "",
          .extent = grid.extent_of(window),
          .spacing = grid.spacing(),
          .place_unit = grid.planet ? "degrees" : "m",
          .crs = terrain.world().crs,
          .planet = grid.planet,
          .layers = terrain.layers(),
          .cities = globe::survey_cities(terrain, console.progress()).cities};
}

// The file as it is stored, which need not be fit for a world.
Description describe_file(const Options& options, Console& console) {
  const auto file = open_heightmap(options.input);
  const HeightmapInfo& info = file->info();
  for (const std::string& doubt : info.warnings) console.warn(doubt);
  Description result{.window = {0, 0, info.columns, info.rows},
                     .value_unit = info.unscaled_codes ? "as stored" : "m",
                     .extent = info.extent,
                     .place_unit = info.in_degrees ? "degrees" : "m",
                     .crs = info.crs};
  if (info.extent) {
    result.spacing = Grid{*info.extent, std::max<Index>(info.columns, 2), std::max<Index>(info.rows, 2)}.spacing();
  }
  const Index rows = std::clamp<Index>((1 << 23) / info.columns, 1, 256);
  for (Index row = 0; row < info.rows; row += rows) {
    const Scratch band(overlap(result.window, {0, row, info.columns, rows}));
    file->read(band.view());
    result.statistics.include(statistics_of(band.view()));
    console.progress().report("reading", double(row) / double(info.rows));
  }
  return result;
}

Json to_json(const Description& terrain) {
  const auto pair = [&](Vec2 value) { return terrain.extent ? Json{value.x, value.y} : Json(); };
  Json report = samples_json(terrain.window.width, terrain.window.height, terrain.statistics);
  report["size"] = pair(terrain.extent.value_or(Extent{}).size);
  report["spacing"] = pair(terrain.spacing);
  report["origin"] = pair(terrain.extent.value_or(Extent{}).origin);
  report["crs"] = terrain.crs.empty() ? Json() : Json(terrain.crs);
  report["planet"] =
      terrain.planet ? Json{{"equatorial_radius", terrain.planet->equatorial}, {"polar_radius", terrain.planet->polar}}
                     : Json();
  report["layers"] = Json::array();
  for (const LayerSummary& layer : terrain.layers) {
    report["layers"].push_back({{"name", layer.name.empty() ? Json() : Json(layer.name)},
                                {"op", layer.op},
                                {"enabled", layer.enabled},
                                {"reach", reach_name(layer.reach.kind)}});
  }
  report["cities"] = cities_json(terrain.cities);
  return report;
}

std::string reach_text(const Reach& reach) {
  const std::string kind = reach_name(reach.kind);
  if (reach.grid) return fmt::format("{}, on {} x {} samples", kind, reach.grid->columns, reach.grid->rows);
  const Index halo = std::max(reach.halo.columns, reach.halo.rows);
  return halo == 0 ? kind : fmt::format("{}, with a halo of {}", kind, halo);
}

std::string city_text(const globe::CityReport& city) {
  std::string text = fmt::format("{}: {} building{}", city.name, city.buildings, city.buildings == 1 ? "" : "s");
  const auto add = [&](Index count, const char* what) {
    if (count > 0) text += fmt::format(", {} {}", count, what);
  };
  add(city.default_heights, "of the default height");
  add(std::ssize(city.repaired), "repaired");
  add(std::ssize(city.skipped), "skipped");
  add(city.passed_over, "passed over");
  return city.credit.empty() ? text : fmt::format("{} ({})", text, city.credit);
}

void print(const Description& terrain) {
  const Statistics& statistics = terrain.statistics;
  if (const auto& planet = terrain.planet) {
    const std::string poles =
        planet->polar == planet->equatorial ? "" : fmt::format(", {:.10g} m at the poles", planet->polar);
    fmt::print("planet   radius {:.10g} m{}\n", planet->equatorial, poles);
  }
  fmt::print("samples  {} x {}\n", terrain.window.width, terrain.window.height);
  if (terrain.extent) {
    const auto& [origin, size] = *terrain.extent;
    fmt::print("size     {:.10g} x {:.10g} {}\n", size.x, size.y, terrain.place_unit);
    fmt::print("spacing  {:.6g} x {:.6g} {}\n", terrain.spacing.x, terrain.spacing.y, terrain.place_unit);
    fmt::print("origin   {:.10g}, {:.10g}\n", origin.x, origin.y);
  }
  // A WKT's first quoted text is its name.
  if (const std::size_t quote = terrain.crs.find('"'); quote != std::string::npos) {
    fmt::print("crs      {}\n", terrain.crs.substr(quote + 1, terrain.crs.find('"', quote + 1) - quote - 1));
  }
  fmt::print("values   {}{}\n", range_text(statistics.range, terrain.value_unit),
             statistics.valid > 0 ? fmt::format(", mean {:.6g}", statistics.mean()) : "");
  if (statistics.voids > 0) fmt::print("voids    {}\n", statistics.voids);
  int number = 0;
  for (const LayerSummary& layer : terrain.layers) {
    fmt::print("layer {:<2} {}{}: {}\n", ++number, layer.op, layer.name.empty() ? "" : " \"" + layer.name + "\"",
               layer.enabled ? reach_text(layer.reach) : "disabled");
  }
  for (const globe::CityReport& city : terrain.cities) fmt::print("city     {}\n", city_text(city));
}

}  // namespace

void run_info(const Options& options, Console& console) {
  const bool as_stored = !is_recipe(options.input) && options.overrides.settings.empty() &&
                         !options.overrides.resolution && !options.window && !options.bounds && options.field.empty();
  const Description description = as_stored ? describe_file(options, console) : describe_terrain(options, console);
  console.erase_bar();
  if (options.json) return print_json(to_json(description), console);
  print(description);
}

}  // namespace esker::cli
