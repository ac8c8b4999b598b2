#include "normals.h"

#include <fmt/core.h>

#include "core/text.h"
#include "planet_map.h"
#include "tiles_report.h"

namespace esker::cli {

bool wants_normal_map(const Recipe& recipe, const Options& options) {
  return options.field == "normal" && lowercase(options.output.extension().string()) == ".png" &&
         std::ranges::count(recipe.fields, options.field, &FieldRecipe::name) == 0;
}

void build_normal_map(const Recipe& recipe, const Window& window, const Options& options, Console& console) {
  refuse_planet(recipe.world, "a normal map");
  if (options.range) throw InputError("a normal map has a fixed scale, so a range has no effect", "leave out --range");
  if (options.frames) throw InputError("a normal map cannot be written in frames", "leave out --frames");
  refuse_unused(options, {"--field", "--normals", "--resolution", "--tile", "--window"}, "a normal map");
  const Terrain terrain(recipe, ops::registry(), console.progress());
  const Grid& grid = recipe.world.grid;
  const NormalMapExport request{options.output, window, options.green_south.value_or(false)};
  std::optional<TileCount> tiles;
  if (options.tile) {
    tiles = export_normal_tiles(terrain.heights(), grid, request, *options.tile, console.progress());
  } else {
    export_normal_map(terrain.heights(), grid, request, console.progress());
  }
  if (options.json) {
    Json report{{"output", options.output.string()},
                {"format", "RGB normal map"},
                {"columns", window.width},
                {"rows", window.height},
                {"normals", request.green_south ? "directx" : "opengl"}};
    if (tiles) report.update(tiles_json(*tiles));
    return print_json(report, console);
  }
  console.say(fmt::format("wrote {}: {} x {} RGB normal map for {}{}, {}",
                          names_text(options.output, options.output, tiles), window.width, window.height,
                          request.green_south ? "DirectX" : "OpenGL", tiles_text(tiles), effort_text(console)));
}

}  // namespace esker::cli
