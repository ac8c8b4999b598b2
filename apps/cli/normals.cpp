#include "normals.h"

#include <fmt/core.h>

#include "core/text.h"
#include "report.h"
#include "targets/normal_map.h"

namespace esker::cli {

bool wants_normal_map(const Recipe& recipe, const Options& options) {
  return options.field == "normal" && lowercase(options.output.extension().string()) == ".png" &&
         std::ranges::count(recipe.fields, options.field, &FieldRecipe::name) == 0;
}

void build_normal_map(const Recipe& recipe, const Window& window, const Options& options, Console& console) {
  if (options.range) throw InputError("a normal map has a fixed scale, so a range has no effect", "leave out --range");
  if (options.frames) throw InputError("a normal map cannot be written in frames", "leave out --frames");
  const Terrain terrain(recipe, ops::registry(), console.progress());
  export_normal_map(terrain.heights(), recipe.world.grid, window, options.output, console.progress());
  if (options.json) {
    return print_json({{"output", options.output.string()},
                       {"format", "RGB normal map"},
                       {"columns", window.width},
                       {"rows", window.height}},
                      console);
  }
  console.say(fmt::format("wrote {}: {} x {} RGB normal map, {}", options.output.string(), window.width, window.height,
                          effort_text(console)));
}

}  // namespace esker::cli
