#include "city/keys.h"

#include <fmt/format.h>

#include <set>

#include "city/height_tags.h"
#include "city/inventory.h"
#include "engine/arguments.h"
#include "engine/layer.h"
#include "engine/piece.h"

namespace esker::city {
namespace {

constexpr double kMostBlocksInRadius = 400;
constexpr double kWidestRadius = 50'000;  // Metres. Such a town has nearly as many buildings as a recipe may.
constexpr double kMostPavedBlocks = 40;
constexpr double kWidestPaved = 5000;  // Metres of radius.
constexpr std::size_t kMostCities = 1024;

void check_town(const CityKeys& keys, Vec2 at, const Table& table, const World& world) {
  if (world.grid.planet && (std::abs(at.x) > 360 || std::abs(at.y) > 90)) {
    throw InputError(table.place_of("at"), fmt::format("[{}, {}] is no place on a planet", at.x, at.y),
                     "write at = [longitude, latitude], in degrees");
  }
  if (const double most = std::min(kWidestPaved, kMostPavedBlocks * keys.block); keys.streets && keys.radius > most) {
    throw InputError(table.place_of("radius"),
                     fmt::format("this town's radius is {} m, and with streets the limit is {} blocks or {} m",
                                 keys.radius, kMostPavedBlocks, kWidestPaved),
                     "use a smaller radius or a larger block, or set streets = false");
  }
  if (keys.radius > kMostBlocksInRadius * keys.block) {
    throw InputError(table.place_of("radius"),
                     fmt::format("this town is {:.0f} blocks in radius, and the limit is {}",
                                 std::ceil(keys.radius / keys.block), kMostBlocksInRadius),
                     "use a smaller radius or a larger block");
  }
  if (world.grid.planet && keys.radius > world.grid.planet->polar / 2) {
    throw InputError(table.place_of("radius"),
                     fmt::format("this town's radius is {} m, and the limit on this planet is {:.6g} m", keys.radius,
                                 world.grid.planet->polar / 2),
                     "use a smaller radius");
  }
}

}  // namespace

void CityKeys::describe(Parameters<CityKeys>& p) {
  p.text("name", &CityKeys::name,
         "For --set and reports, by default its number; also the field and features of its streets");
  p.boolean("enabled", &CityKeys::enabled, "If false, it has no buildings");
  p.text("credit", &CityKeys::credit, "Who made the data; shown wherever the buildings are");

  p.file("path", &CityKeys::path,
         "Footprints in GeoJSON, a GeoPackage, a shapefile, .osm or .pbf, from the recipe's folder")
      .instead_of("at");
  p.text("layer", &CityKeys::layer, "Which layer of the file, if several have polygons").only_with("path");
  p.text("crs", &CityKeys::crs,
         R"(Replaces the file's coordinate system: a code such as "EPSG:2240", WKT, a PROJ string, or "world" for )"
         "this world's own coordinates")
      .only_with("path");
  p.text("id_attribute", &CityKeys::id_attribute, "Names each building; by default its own id, or else its position")
      .only_with("path");
  p.text("height_attribute", &CityKeys::height_attribute, R"(Gives each building's height; by default "height")")
      .only_with("path");
  p.text("levels_attribute", &CityKeys::levels_attribute,
         R"(Gives the levels of a building with no height; by default "building:levels")")
      .only_with("path");
  p.length("level_height", &CityKeys::level_height, "The height of one level").within(1, 20).only_with("path");
  p.length("default_height", &CityKeys::default_height, "For a building with neither height nor levels")
      .within(kLowestBuilding, kTallestBuilding)
      .only_with("path");

  p.place("at", &CityKeys::at, "The centre of a generated town; on a planet, [longitude, latitude]");
  p.length("radius", &CityKeys::radius, "How far the town reaches").within(20, kWidestRadius).only_with("at");
  p.length("tallest", &CityKeys::tallest, "No building is taller").within(3, 1000).only_with("at");
  p.length("block", &CityKeys::block, "The usual distance between streets").within(40, 500).only_with("at");
  p.angle("steepest", &CityKeys::steepest, "Nothing is built on steeper ground").within(0, 60).only_with("at");
  p.boolean("streets", &CityKeys::streets,
            "Plan its streets on the ground, and grade and pave them as roads; if false, they are only gaps")
      .only_with("at");
  p.number("grade", &CityKeys::grade, "The steepest rise over run along a street")
      .within(0.02, 0.5)
      .only_with("streets");
  p.integer("seed", &CityKeys::seed, "Mixed with the recipe's; by default the city's number")
      .within(0, kLargestSeed)
      .only_with("at");
}

std::vector<CityKeys> read_city_keys(const Recipe& recipe) {
  std::vector<CityKeys> cities;
  std::set<std::string> names;
  double squared_radii = 0;
  for (const Table& table : recipe.tables_of("city")) {
    if (cities.size() == kMostCities) {
      throw InputError(table.where, fmt::format("the limit is {} cities", kMostCities),
                       "merge their files with ogrmerge, or use fewer and larger towns");
    }
    refuse_unknown_keys(table, "[[city]]", Parameters<CityKeys>::table());
    if (table.find("path") == nullptr && table.find("at") == nullptr) {
      throw InputError(table.where, R"([[city]] needs the key "path" or "at")",
                       R"(add path = "buildings.geojson" to read footprints, or at = [x, y] to generate a town)");
    }
    auto& keys =
        cities.emplace_back(read_keys<CityKeys>(table, "[[city]]", {.folder = recipe.folder, .cell = std::nan("")}));
    if (keys.at) check_town(keys, *keys.at, table, layered_world(recipe.world));
    if (keys.at && keys.enabled) squared_radii += keys.radius * keys.radius;
    if (squared_radii > kWidestRadius * kWidestRadius) {
      throw InputError(table.place_of("radius"),
                       fmt::format("the towns together pass the limit: the area of one {} m in radius", kWidestRadius),
                       "use smaller radii, or fewer towns");
    }
    if (keys.name.empty()) keys.name = std::to_string(cities.size());
    if (!names.insert(keys.name).second) {
      throw InputError(table.place_of("name"), fmt::format("two cities are named \"{}\"", keys.name), "rename one");
    }
  }
  return cities;
}

Town town_of(const CityKeys& keys, std::size_t index, const Recipe& recipe) {
  const Hash seed = mix(mix_text(Hash(recipe.seed), "city"), keys.seed.value_or(index + 1));
  return {keys.at.value(), keys.radius, keys.tallest, keys.block, keys.steepest, seed, keys.streets, keys.grade};
}

}  // namespace esker::city
