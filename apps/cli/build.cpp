#include <fmt/core.h>

#include "commands.h"
#include "consumers.h"
#include "formats/heightmap.h"
#include "meshes.h"
#include "normals.h"
#include "ops/water/rivers.h"
#include "outputs.h"
#include "planet_map.h"
#include "pyramid.h"
#include "recipe/frames.h"
#include "targets/river_export.h"
#include "tiles_report.h"
#include "tileset.h"

namespace esker::cli {

namespace {

// Calls `use` with each frame's surface in turn; without --frames, with the one surface.
void for_each_frame(const Recipe& recipe, const Options& options, const Console& console,
                    const std::function<void(Index, const Surface&, const Progress&)>& use) {
  const Index frames = options.frames.value_or(1);
  for (Index frame = 0; frame < frames; ++frame) {
    Progress progress = console.progress();
    if (options.frames) {
      progress.report("frames", double(frame) / double(frames));
      progress.on_report = nullptr;
    }
    const double share = double(frame) / double(frames);
    const Terrain terrain(options.frames ? later_in_loop(recipe, share, ops::registry()) : recipe, ops::registry(),
                          progress);
    use(frame, chosen_surface(terrain, options, console), progress);
  }
}

std::filesystem::path path_of(const Options& options, Index frame) {
  return options.frames ? frame_path(options.output, frame) : options.output;
}

TiledReport write_frames(const Recipe& recipe, const Window& window, const Options& options, const Console& console) {
  const World map = map_of(recipe.world, options);
  std::optional<Range> range = options.range;
  if (options.frames && !range && writable_format(options.output).integer) {  // All frames share one scale.
    Range extremes;
    for_each_frame(recipe, options, console, [&](Index, const Surface& surface, const Progress& progress) {
      if (!options.tile) check_export(surface, map, {path_of(options, 0), window});
      extremes.include(surface.statistics(map.grid, window, progress).range);
    });
    range = extremes;
  }
  TiledReport total;
  for_each_frame(recipe, options, console, [&](Index frame, const Surface& surface, const Progress& progress) {
    const HeightmapExport request{path_of(options, frame), window, range};
    TiledReport report = options.tile ? export_heightmap_tiles(surface, map, request, *options.tile, progress)
                                      : TiledReport{export_heightmap(surface, map, request, progress)};
    report.heights.statistics.include(total.heights.statistics);
    report.tiles.kept += total.tiles.kept;
    total = report;
  });
  return total;
}

void build_heightmap(const Recipe& recipe, const Window& window, const Options& options, Console& console) {
  if (options.green_south.has_value()) {
    throw InputError("--normals has no effect on a heightmap", "for a normal map, write a .png with --field normal");
  }
  refuse_unused(options, {"--bounds", "--field", "--frames", "--range", "--resolution", "--tile", "--window"},
                "a heightmap");
  const auto [written, count] = write_frames(recipe, window, options, console);
  const auto& [format, statistics, range, warnings] = written;
  const auto tiles = options.tile ? std::optional(count) : std::nullopt;
  const auto error = written.quantisation_error();

  const bool metres = options.field.empty();
  std::string values = range_text(statistics.range, metres ? "m" : "");
  for (const std::string& warning : warnings) console.warn(warning);
  if (options.range && range && (statistics.range.low < range->low || statistics.range.high > range->high)) {
    console.warn(fmt::format("the values run from {}, so --range clips some", values));
  }
  if (options.json) {
    Json report{{"output", options.output.string()}, {"format", format}};
    report.update(samples_json(window.width, window.height, statistics));
    report["range"] = range ? Json{range->low, range->high} : Json();
    report["quantisation_error"] = error ? Json(*error) : Json();
    if (options.frames) report["frames"] = *options.frames;
    if (tiles) report.update(tiles_json(*tiles));
    return print_json(report, console);
  }
  if (error) values += fmt::format(", quantisation error {:.3g}{}", *error, metres ? " m" : "");
  if (statistics.voids > 0) values += fmt::format(", {} voids", statistics.voids);
  const std::string names = names_text(path_of(options, 0), path_of(options, options.frames.value_or(1) - 1), tiles);
  console.say(fmt::format("wrote {}: {} x {} {}, {}{}, {}", names, window.width, window.height, format, values,
                          tiles_text(tiles), effort_text(console)));
}

void build_rivers(const Options& options, Console& console) {
  refuse_unused(options, {}, "a .geojson, which holds the whole world's rivers");
  OutputFile file(options.output);
  const Recipe recipe = load_recipe(options.input, options.overrides);
  refuse_planet(recipe.world, "a .geojson of rivers");
  const auto lines = ops::rivers_of(recipe, ops::registry(), console.progress());
  export_rivers(lines, recipe.world.crs, file);
  if (options.json) {
    return print_json({{"output", options.output.string()}, {"format", "geojson"}, {"lines", lines.size()}}, console);
  }
  console.say(fmt::format("wrote {}: {} river {}, {}", options.output.string(), lines.size(),
                          lines.size() == 1 ? "line" : "lines", effort_text(console)));
}

// All other kinds of output have been ruled out, but the mend must name them too.
void check_extension(const std::filesystem::path& output) {
  try {
    writable_format(output);
  } catch (const InputError&) {
    throw InputError(fmt::format("cannot write {}: its extension names no format", output.string()),
                     std::string("for ") + kOutputs);
  }
}

}  // namespace

void run_build(const Options& options, Console& console) {
  if (options.target == kTilesetTarget) return build_tileset(options, console);
  if (wants_pyramid(options)) return build_pyramid(options, console);
  if (std::ranges::count(options.given, "--for") > 0) return build_for_consumer(options, console);
  if (!options.frames && options.output.string().find("{frame}") != std::string::npos) {
    throw InputError("the output's name has {frame}, but there are no frames", "add --frames N");
  }
  if (is_geojson(options.output)) return build_rivers(options, console);
  if (wants_mesh(options)) return build_meshes(options, console);
  check_extension(options.output);  // Before a recipe that may be slow to load.
  const Recipe recipe = load_recipe(options.input, options.overrides);
  const Window window = options.window.value_or(map_of(recipe.world, options).grid.written());
  if (wants_normal_map(recipe, options)) return build_normal_map(recipe, window, options, console);
  build_heightmap(recipe, window, options, console);
}

}  // namespace esker::cli
