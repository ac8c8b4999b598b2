#include <fmt/format.h>

#include "commands/outputs.h"
#include "commands/planet_map.h"
#include "commands/tiles_report.h"
#include "core/text.h"

namespace esker::commands {

bool may_be_normal_map(const Request& options) {
  return options.field == "normal" && lowercase(options.output.extension().string()) == ".png";
}

v1::Report write_normal_map(const Window& window, const Request& options, Job& job) {
  refuse_planet(job.recipe().world, "a normal map");
  if (options.range) throw InputError("a normal map has a fixed scale, so a range has no effect", "leave out --range");
  if (options.frames) throw InputError("a normal map cannot be written in frames", "leave out --frames");
  refuse_unused(options, {"--field", "--normals", "--resolution", "--tile", "--window"}, "a normal map");
  const Terrain& terrain = job.terrain();
  const Grid& grid = terrain.world().grid;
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

}  // namespace esker::commands
