#include "render/map.h"

#include <fmt/format.h>

#include "render/checks.h"
#include "render/map_grid.h"
#include "render/map_sheet.h"
#include "render/paint.h"
#include "render/water.h"

namespace esker {
namespace {

void check(const MapOptions& options) {
  if (options.size < MapOptions::kSmallest || options.size > MapOptions::kLargest) {
    throw InputError(fmt::format("a map cannot be {} pixels long", options.size),
                     fmt::format("use a size from {} to {}", MapOptions::kSmallest, MapOptions::kLargest));
  }
  check_range_and_window(options.range, options.window);
}

}  // namespace

Image render_map(const Terrain& terrain, const MapOptions& options, const Progress& progress) {
  check(options);
  const World& world = terrain.world();
  const Window window = options.window.value_or(world.grid.whole());
  const MapGrid map = map_grid(world.grid, window, options.size);
  const auto read = [&](const Surface& surface) {
    surface.check_window(world.grid, window);
    return surface.read(map.grid, map.window, progress);
  };

  // The field comes first, so that a misspelt name is refused before any long work.
  const Raster field = options.field.empty() ? Raster() : read(terrain.field(options.field, progress));
  const Raster heights = read(terrain.heights());
  const Relief relief{heights.view(), options.field.empty() ? heights.view() : field.view(), map.grid.spacing()};
  MapSheet sheet{relief, options.title, options.field, options.range, world.sea_level};
  const Raster water = options.field.empty() ? inland_water(terrain, map.grid, map.window, progress) : Raster();
  sheet.relief.water = water.view();

  // A range is one of heights, and so asks for their colours.
  Image paint;
  if (!terrain.materials().empty() && options.field.empty() && !options.range) {
    paint = paint_materials(terrain.materials(), map.grid, map.window, progress);
    sheet.relief.paint = &paint;
    for (const Material& material : terrain.materials()) sheet.swatches.push_back({material.name, material.color});
  }
  return draw_map(sheet, progress);
}

}  // namespace esker
