#include <fmt/core.h>

#include "commands.h"
#include "consumers.h"
#include "formats/heightmap.h"
#include "meshes.h"
#include "normals.h"
#include "ops/water/rivers.h"
#include "recipe/frames.h"
#include "report.h"
#include "targets/heightmap_export.h"
#include "targets/river_export.h"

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

HeightmapReport write_frames(const Recipe& recipe, const Window& window, const Options& options,
                             const Console& console) {
  const auto path_of = [&](Index frame) { return options.frames ? frame_path(options.output, frame) : options.output; };
  std::optional<Range> range = options.range;
  if (options.frames && !range && writable_format(options.output).integer) {  // All frames share one scale.
    Range extremes;
    for_each_frame(recipe, options, console, [&](Index, const Surface& surface, const Progress& progress) {
      check_export(surface, recipe.world, {path_of(0), window});
      extremes.include(surface.statistics(recipe.world.grid, window, progress).range);
    });
    range = extremes;
  }
  HeightmapReport total;
  for_each_frame(recipe, options, console, [&](Index frame, const Surface& surface, const Progress& progress) {
    HeightmapReport report = export_heightmap(surface, recipe.world, {path_of(frame), window, range}, progress);
    report.statistics.include(total.statistics);
    total = report;
  });
  return total;
}

void build_rivers(const Options& options, Console& console) {
  refuse_unused(options, {}, "a .geojson, which holds the whole world's rivers");
  OutputFile file(options.output);
  const Recipe recipe = load_recipe(options.input, options.overrides);
  const auto lines = ops::rivers_of(recipe, ops::registry(), console.progress());
  export_rivers(lines, recipe.world.crs, file);
  if (options.json) {
    return print_json({{"output", options.output.string()}, {"format", "geojson"}, {"lines", lines.size()}}, console);
  }
  console.say(fmt::format("wrote {}: {} river {}, {}", options.output.string(), lines.size(),
                          lines.size() == 1 ? "line" : "lines", effort_text(console)));
}

}  // namespace

void run_build(const Options& options, Console& console) {
  if (std::ranges::count(options.given, "--for") > 0) return build_for_consumer(options, console);
  if (!options.frames && options.output.string().find("{frame}") != std::string::npos) {
    throw InputError("the output's name has {frame}, but there are no frames", "add --frames N");
  }
  if (is_geojson(options.output)) return build_rivers(options, console);
  if (wants_mesh(options)) return build_meshes(options, console);
  writable_format(options.output);  // Before a recipe that may be slow to load.
  const Recipe recipe = load_recipe(options.input, options.overrides);
  const Window window = options.window.value_or(recipe.world.grid.written());
  if (wants_normal_map(recipe, options)) return build_normal_map(recipe, window, options, console);
  const auto [format, statistics, range] = write_frames(recipe, window, options, console);

  const char* unit = options.field.empty() ? "m" : "";
  const std::string values = range_text(statistics.range, unit);
  if (range && (statistics.range.low < range->low || statistics.range.high > range->high)) {
    console.warn(fmt::format("the values run from {}, so --range clips some", values));
  }
  if (options.json) {
    Json report{{"output", options.output.string()}, {"format", format}};
    report.update(samples_json(window.width, window.height, statistics));
    report["range"] = range ? Json{range->low, range->high} : Json();
    if (options.frames) report["frames"] = *options.frames;
    return print_json(report, console);
  }
  const std::string voids = statistics.voids > 0 ? fmt::format(", {} voids", statistics.voids) : "";
  const std::string written = options.frames ? fmt::format("{} to {}", frame_path(options.output, 0).string(),
                                                           frame_path(options.output, *options.frames - 1).string())
                                             : options.output.string();
  console.say(fmt::format("wrote {}: {} x {} {}, {}{}, {}", written, window.width, window.height, format, values, voids,
                          effort_text(console)));
}

}  // namespace esker::cli
