// A normal map: --field normal, in a PNG.
#include <fmt/format.h>

#include "commands/outputs.h"
#include "commands/tiles_report.h"

namespace esker::commands {
namespace {

v1::Report write_normal_map(const Request& options, Job& job) {
  const Terrain& terrain = job.terrain();
  const Grid& grid = terrain.world().grid;
  const Window window = options.window.value_or(grid.written());
  const NormalMapExport request{options.output, window, options.green_south.value_or(false)};
  std::optional<TileCount> tiles;
  if (options.tile) {
    tiles = export_normal_tiles(terrain.heights(), grid, request, *options.tile, job.progress());
  } else {
    export_normal_map(terrain.heights(), grid, request, job.progress());
  }
  job.say(fmt::format("wrote {}: {} x {} RGB normal map for {}{}, {}",
                      names_text(options.output, options.output, tiles), window.width, window.height,
                      request.green_south ? "DirectX" : "OpenGL", tiles_text(tiles), effort_text(job.seconds())));
  Json report{{"output", options.output.string()},
              {"format", "RGB normal map"},
              {"columns", window.width},
              {"rows", window.height},
              {"normals", request.green_south ? "directx" : "opengl"}};
  if (tiles) report.update(tiles_json(*tiles));
  return report_of(job, report);
}

}  // namespace

std::vector<OutputKind> normal_map_outputs() {
  return {{.name = "a normal map",
           .label = "Normal map",
           .group = "Heightmaps",
           .extensions = {".png"},
           .keys = {{"field", "normal"}},
           .options = {"resolution", "normals", "tile", "window"},
           .parts = OutputKind::Parts::with_tile,
           .write = write_normal_map,
           // A recipe's own field of that name is written as a heightmap.
           .gives_way =
               [](const Recipe& recipe) { return std::ranges::count(recipe.fields, "normal", &FieldRecipe::name) > 0; },
           .samples =
               [](const World& world, const Request& options, const v1::Report&) {
                 return GridWindow{world.grid, options.window.value_or(world.grid.written())};
               }}};
}

}  // namespace esker::commands
