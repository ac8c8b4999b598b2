#include <fmt/format.h>

#include "commands.h"
#include "commands/report.h"
#include "server/tile_routes.h"

namespace esker::cli {
namespace {

// The addresses, for a person.
std::string guide(const std::string& url, const std::vector<Pyramid>& pyramids, const Ellipsoid& figure,
                  const Tileset* tileset) {
  std::string text;
  for (const Pyramid& pyramid : pyramids) {
    const TileFormat format = pyramid.format();
    const std::string base = url + server::tile_prefix(format);
    text += format == TileFormat::cesium ? fmt::format("\ncesium, for CesiumTerrainProvider.fromUrl(\"{}\")\n", base)
                                         : fmt::format("\n{}, for a raster-dem source of MapLibre\n", name_of(format));
    text += fmt::format("  {0}{1}\n  {0}{2}  (z from {3} to {4})\n", base, pyramid.index_name(),
                        pyramid.path_template(), pyramid.first_level(), pyramid.last_level());
    const std::string advice = figure_advice(format, figure);
    if (!advice.empty()) text += "  " + advice + "\n";
  }
  if (tileset != nullptr) {
    text += fmt::format("\n3dtiles, for Cesium3DTileset.fromUrl\n  {}/{}  (buildings: {})\n", url, Tileset::kIndex,
                        tileset->tree().inventory().buildings.size());
  }
  return text;
}

// Null if there is no building.
std::shared_ptr<const Tileset> tileset_of(const Terrain& planet, const Progress& progress) {
  city::CityTree tree(planet, progress);
  return tree.nodes().empty() ? nullptr : std::make_shared<const Tileset>(std::move(tree), planet.world());
}

}  // namespace

void run_serve(const Options& options, Console& console) {
  server::Server server({options.host, options.port, options.origins}, console.progress());
  const int port = server.bind();  // Before a recipe that may be slow to load.
  commands::Job job(options.input, options.overrides, console.progress());
  const Recipe& recipe = job.recipe();
  check_planet(recipe.world);
  const Terrain& planet = job.terrain();
  make_map_tile(planet, TileFormat::cesium, {}, console.progress());  // Bakes, and meets a recipe's errors, now.

  server::TileService service{.planet = [&] { return Terrain(planet); },
                              .bounds = options.bounds,
                              .threads = options.threads,
                              .progress = console.progress()};
  if (options.levels) service.levels = *options.levels;
  const std::vector<Pyramid> pyramids = server::add_tile_routes(server, service);
  const std::shared_ptr<const Tileset> tileset = tileset_of(planet, console.progress());
  server::add_tileset_routes(server, tileset);
  const Ellipsoid& figure = *recipe.world.grid.planet;
  server.add({"GET", "/", [&](const server::Request& request) {
                const std::string addresses =
                    guide("http://" + request.header("host"), pyramids, figure, tileset.get());
                return server::plain_text(200, "esker is making a planet's map tiles on demand.\n" + addresses);
              }});

  if (options.json) {
    const commands::Json report{{"url", server.url() + "/"}, {"port", port}, {"cache_bytes", server::kTileCacheBytes}};
    console.print(report.dump() + "\n");
    std::fflush(stdout);
  } else {
    console.say(fmt::format("serving {} at {}/ until Ctrl-C\n{}", options.input, server.url(),
                            guide(server.url(), pyramids, figure, tileset.get())));
  }
  server.run();
}

}  // namespace esker::cli
