#include "commands/planet_map.h"

#include <fmt/format.h>

#include "recipe/planet.h"
#include "recipe/world.h"

namespace esker::commands {

World map_of(const World& world, const Request& options) {
  if (!world.grid.planet) {
    if (!options.bounds) return world;
    throw InputError("--bounds is in degrees, and this world is flat",
                     {"use --window COLUMN,ROW,WIDTH,HEIGHT", "bounds"});
  }
  if (options.frames)
    throw InputError("nothing on a planet moves, so it has no frames", {"leave out --frames", "frames"});
  World map = options.bounds ? part_of_planet(world, *options.bounds, options.resolution) : world;
  if (!options.window && std::max(map.grid.columns, map.grid.rows) > kMostSamplesASide) {
    throw InputError(fmt::format("the map would have {} x {} samples, and the limit is {} a side", map.grid.columns,
                                 map.grid.rows, kMostSamplesASide),
                     {"use a lower --resolution, or a --window", "resolution"});
  }
  if (options.window) {
    constexpr double kPole = 90 + 1e-9;
    if (map.grid.y(options.window->row) > kPole || map.grid.y(options.window->end_row() - 1) < -kPole) {
      throw InputError("the window passes a pole",
                       {fmt::format("keep it within the map's {} rows", map.grid.rows), "window"});
    }
  }
  return map;
}

void check_has_planet(const Document& document) {
  if (document.planet) return;
  throw InputError("--piece is cut from a planet, and this world is flat",
                   {"use --window, or crop a survey with --set world.center=[LONGITUDE,LATITUDE]", "piece"});
}

}  // namespace esker::commands
