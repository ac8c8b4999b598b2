// A recipe's cities, as 3D Tiles.
#include <fmt/format.h>

#include "commands/city_report.h"
#include "commands/outputs.h"
#include "commands/report.h"
#include "targets/pyramid/map_tile.h"
#include "targets/tileset.h"

namespace esker::commands {
namespace {

// "1446 buildings, 2 repaired, 1 skipped, 3 passed over". The inventory's warnings give the ids.
std::string counts_text(const city::Inventory& inventory) {
  std::size_t repaired = 0;
  std::size_t skipped = 0;
  Index passed_over = 0;
  Index not_buildings = 0;
  for (const city::CityReport& city : inventory.cities) {
    repaired += city.repaired.size();
    skipped += city.skipped.size();
    passed_over += city.passed_over;
    not_buildings += city.not_buildings;
  }
  const std::size_t count = inventory.buildings.size();
  return fmt::format("{} building{}, {} repaired, {} skipped, {} passed over{}", count, count == 1 ? "" : "s", repaired,
                     skipped, passed_over,
                     not_buildings > 0 ? fmt::format(", {} left out as no building", not_buildings) : "");
}

city::Inventory inventory_with_buildings(const Terrain& terrain, const Progress& progress) {
  city::Inventory inventory = city::take_inventory(terrain, progress);
  if (inventory.cities.empty()) {
    throw InputError("3D Tiles hold buildings, and this recipe has no enabled [[city]]",
                     "add one, or for a planet's terrain use --for cesium");
  }
  if (inventory.buildings.empty()) {
    throw InputError("there is nothing to write: the recipe's cities give " + counts_text(inventory),
                     "a file needs polygons within the world, and a town needs dry, gentle ground");
  }
  return inventory;
}

v1::Report write_tileset(const Request& options, Job& job) {
  const Progress& progress = job.progress();
  const Terrain& terrain = job.terrain();
  const Tileset tileset(city::CityTree(inventory_with_buildings(terrain, progress), terrain, progress),
                        terrain.world());
  const TilesetReport report = export_tileset(tileset, options.output, progress);

  const auto& planet = terrain.world().grid.planet;
  const std::string advice = planet ? figure_advice(TileFormat::cesium, *planet)
                                    : "this world is flat, so in CesiumJS place the tileset with its modelMatrix";
  if (!advice.empty()) job.note("note: " + advice);
  const city::Inventory& inventory = tileset.tree().inventory();
  const std::string index = (options.output / Tileset::kIndex).string();
  const std::string kept = report.kept > 0 ? fmt::format(" ({} kept from an earlier build)", report.kept) : "";
  job.say(fmt::format("wrote {}: {}; {} files{}, {:.1f} MB, {}", index, counts_text(inventory), report.files, kept,
                      double(report.bytes) / 1e6, effort_text(job.seconds())));
  return report_of(job, {{"output", options.output.string()},
                         {"target", options.target},
                         {"index", index},
                         {"buildings", inventory.buildings.size()},
                         {"cities", cities_json(inventory.cities)},
                         {"file_count", report.files},
                         {"kept", report.kept},
                         {"bytes", report.bytes}});
}

}  // namespace

std::vector<OutputKind> tileset_outputs() {
  return {{.name = "3D Tiles",
           .label = "3D Tiles",
           .group = "Cities",
           .keys = {{"for", "3dtiles"}},
           .planet = true,
           .needs_cities = true,
           .write = write_tileset}};
}

}  // namespace esker::commands
