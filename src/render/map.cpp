#include "render/map.h"

#include <fmt/format.h>

#include "render/map_grid.h"
#include "render/map_sheet.h"

namespace esker {
namespace {

void check(const MapOptions& options) {
  if (options.size < MapOptions::kSmallest || options.size > MapOptions::kLargest) {
    throw InputError(fmt::format("a map cannot be {} pixels long", options.size),
                     fmt::format("use a size from {} to {}", MapOptions::kSmallest, MapOptions::kLargest));
  }
  if (options.range && !(std::isfinite(options.range->span()) && options.range->span() > 0)) {
    throw InputError(fmt::format("colours cannot run from {} to {}", options.range->low, options.range->high),
                     "give a range of two finite numbers, the lower first");
  }
  if (options.window && options.window->empty()) {
    throw InputError("the window holds no samples", "give it a width and a height of 1 or more");
  }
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
  return draw_map({relief, options.title, options.field, options.range, world.sea_level}, progress);
}

}  // namespace esker
