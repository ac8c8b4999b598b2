#include "recipe/planet.h"

#include <fmt/format.h>

#include "core/text.h"
#include "engine/arguments.h"
#include "engine/piece.h"
#include "recipe/world.h"
#include "recipe/world_keys.h"

namespace esker {
namespace {

constexpr Index kColumns = 2049;  // Of the map that stands for a planet.

struct PlanetKeys {
  std::optional<double> radius;
  std::optional<double> sea_level;
  bool air = true;

  static void describe(Parameters<PlanetKeys>& p) {
    p.length("radius", &PlanetKeys::radius, "A sphere's radius, or \"earth\" (the default) for the WGS84 ellipsoid")
        .within(1e3, 1e8);
    p.length("sea_level", &PlanetKeys::sea_level, "The height of the sea, if there is one").within(-kHighest, kHighest);
    p.boolean("air", &PlanetKeys::air, "Without air the sky is black, nothing is hazy and no rain falls");
  }
};

std::string crs_of(const Ellipsoid& figure) {
  constexpr auto kAxes = R"(PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433])";
  if (figure == Ellipsoid::wgs84()) {
    return fmt::format(
        R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],{},AUTHORITY["EPSG","4326"]])",
        kAxes);
  }
  return fmt::format(R"(GEOGCS["Planet",DATUM["Planet",SPHEROID["Planet",{},0]],{}])", figure.equatorial, kAxes);
}

std::string crs_of_piece(const std::string& geographic, Vec2 center) {
  return fmt::format(R"(PROJCS["Azimuthal equidistant at {0}, {1}",{2},PROJECTION["Azimuthal_Equidistant"],)"
                     R"(PARAMETER["latitude_of_center",{1}],PARAMETER["longitude_of_center",{0}],)"
                     R"(PARAMETER["false_easting",0],PARAMETER["false_northing",0],UNIT["metre",1]])",
                     center.x, center.y, geographic);
}

void check_piece_keys(const Table& table) {
  for (const std::string key : {"origin", "crs", "sea_level", "wrap", "endless"}) {
    if (table.find(key) == nullptr) continue;
    throw InputError(table.place_of(key), fmt::format("a piece of a planet has no \"{}\" of its own", key),
                     key == "sea_level" ? "move it to [planet]"
                                        : "beside [planet], [world] takes center, size, and resolution or spacing");
  }
}

Vec2 center_of_piece(const Table& table, const WorldKeys& keys) {
  const std::string order = "center = [longitude, latitude]";
  if (!keys.center) {
    throw InputError(table.entries.front().where, R"(beside [planet], [world] is a piece of it, and needs "center")",
                     fmt::format("add {}; or for a map of the planet, use --resolution and --bounds", order));
  }
  if (std::abs(keys.center->y) > 90) {
    throw InputError(table.place_of("center"), fmt::format("{} is not a latitude", keys.center->y), "write " + order);
  }
  return {std::remainder(keys.center->x, 360), keys.center->y};
}

void check_piece_size(const Table& table, Vec2 size, const Ellipsoid& figure) {
  const double longest = 2 * kWidestPiece * figure.metres_a_degree();
  if (length(size) <= longest) return;
  throw InputError(table.place_of(table.find("size") != nullptr ? "size" : "center"),
                   fmt::format("this piece is {:.0f} m from corner to corner, and the limit on this planet is {:.0f} m",
                               length(size), std::floor(longest)),
                   fmt::format("use a size of at most {:.0f} m, or write a map with --bounds",
                               std::floor(longest / std::sqrt(2.0))));
}

}  // namespace

const std::vector<Parameter>& planet_parameters() {
  static const std::vector<Parameter> parameters = Parameters<PlanetKeys>::table();
  return parameters;
}

World settle_planet(Table table, const std::optional<Resolution>& override) {
  const Entry* radius = table.find("radius");
  const auto* name = radius != nullptr ? radius->value.as<std::string>() : nullptr;
  if (name != nullptr && lowercase(trim(*name)) == "earth") {
    table.erase("radius");
  } else if (name != nullptr && name->find_first_of("0123456789") == std::string::npos) {
    throw InputError(radius->value.where, fmt::format("\"{}\" is not a radius", *name),
                     "write \"earth\", or a length such as \"3390 km\"");
  }
  const auto keys = read_keys<PlanetKeys>(table, "[planet]", {.cell = std::nan("")});
  const Ellipsoid figure = keys.radius ? Ellipsoid{*keys.radius, *keys.radius} : Ellipsoid::wgs84();
  World world{Grid::of_planet(figure, kColumns), crs_of(figure), keys.sea_level};
  world.cell = world.grid.ground_spacing();
  world.air = keys.air;
  if (override) {
    check_resolution(*override, kMostSamplesRoundAPlanet);
    world.grid = Grid::of_planet(figure, override->columns);
    if (override->rows != 0) world.grid.rows = override->rows;
    world.resolution_stated = true;
  }
  return world;
}

World settle_piece(World planet, Table table, const std::optional<Resolution>& override) {
  check_piece_keys(table);
  const auto keys = read_keys<WorldKeys>(table, "[world]", {.cell = std::nan("")});
  const Vec2 center = center_of_piece(table, keys);
  check_piece_size(table, keys.size, planet.grid.planet.value_or(Ellipsoid{}));
  table.erase("center");
  World world = settle_world(table, {}, override);
  world.grid.extent.origin = keys.size * -0.5;
  world.crs = crs_of_piece(planet.crs, center);
  world.sea_level = planet.sea_level;
  world.air = planet.air;
  world.piece = std::make_shared<const PlanetPiece>(PlanetPiece{std::move(planet), center});
  return world;
}

World part_of_planet(World world, const Extent& bounds, const std::optional<Resolution>& override) {
  const Resolution resolution = override.value_or(Resolution{kColumns});
  Grid grid = Grid::with_resolution(bounds, resolution.columns);
  if (resolution.rows != 0) grid = {bounds, resolution.columns, resolution.rows};
  grid.planet = world.grid.planet;
  constexpr double kFinest =
      360 * 0x1p-42;  // Degrees. A position has 53 bits, and a thousand steps must fit in a cell.
  if (const double spacing = std::min(grid.spacing().x, grid.spacing().y); spacing < kFinest) {
    throw InputError(fmt::format("samples would be {:.3g} degrees apart, and the limit is {:.3g}", spacing, kFinest),
                     "use a lower resolution or wider bounds");
  }
  world.grid = grid;
  return world;
}

}  // namespace esker
