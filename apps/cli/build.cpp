#include <fmt/core.h>

#include "commands.h"
#include "formats/heightmap.h"
#include "report.h"
#include "targets/heightmap_export.h"

namespace esker::cli {

void run_build(const Options& options, Console& console) {
  writable_format(options.output);  // Before a recipe that may be slow to load.
  const Terrain terrain = load_terrain(options, console);
  const Window window = options.window.value_or(terrain.world().grid.written());
  const auto [format, statistics, range] =
      export_heightmap(chosen_surface(terrain, options, console), terrain.world(),
                       {options.output, window, options.range}, console.progress());

  const char* unit = options.field.empty() ? "m" : "";
  const std::string values = range_text(statistics.range, unit);
  if (range && (statistics.range.low < range->low || statistics.range.high > range->high)) {
    console.warn(fmt::format("the values run from {}, so --range clips some", values));
  }
  if (options.json) {
    Json report{{"output", options.output.string()}, {"format", format}};
    report.update(samples_json(window.width, window.height, statistics));
    report["range"] = range ? Json{range->low, range->high} : Json();
    return print_json(report, console);
  }
  const std::string voids = statistics.voids > 0 ? fmt::format(", {} voids", statistics.voids) : "";
  console.say(fmt::format("wrote {}: {} x {} {}, {}{}, {}", options.output.string(), window.width, window.height,
                          format, values, voids, effort_text(console)));
}

}  // namespace esker::cli
