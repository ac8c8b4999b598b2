#include "engine/climate.h"

#include <fmt/format.h>

#include "engine/arguments.h"

namespace esker {

void ClimateKeys::describe(Parameters<ClimateKeys>& p) {
  p.number("temperature", &ClimateKeys::temperature,
           "The yearly mean at sea level; by default 15 over a planet, and on a flat world that of its latitude")
      .within(-100, 100)
      .in_unit("°C");
  p.number("rainfall", &ClimateKeys::rainfall,
           "A year's rain over a planet as a whole, or on a flat world's level ground; by default what its seas or "
           "its latitude give")
      .within(0, 20000)
      .in_unit("mm");
  p.angle("latitude", &ClimateKeys::latitude, "Flat worlds only: degrees north, at the middle").within(-90, 90);
  p.angle("wind", &ClimateKeys::wind,
          "Flat worlds only: the bearing that it blows from; by default 270, or 90 within 30 degrees of the equator")
      .within(-360, 360);
  p.angle("tilt", &ClimateKeys::tilt, "Planets only: the lean of the axis, which makes the seasons").within(0, 90);
}

ClimateKeys read_climate(const Table* table) {
  return table != nullptr ? read_keys<ClimateKeys>(*table, "[climate]") : ClimateKeys();
}

void check_climate(const Recipe& recipe) {
  const World& world = recipe.world.piece ? recipe.world.piece->planet : recipe.world;
  for (const Table& table : recipe.tables_of("climate")) {
    read_climate(&table);
    const auto refuse = [&](const char* key, const char* where, const char* remedy) {
      if (const Entry* entry = table.find(key)) {
        throw InputError(entry->where, fmt::format("\"{}\" has no effect on {}", key, where), {remedy, key});
      }
    };
    if (world.grid.planet) {
      refuse("latitude", "a planet, which has every latitude", "remove it; \"temperature\" warms or cools a planet");
      refuse("wind", "a planet, which has its own belts of wind", "remove it");
    } else {
      refuse("tilt", "a flat world", "remove it; \"latitude\" sets a flat world's seasons");
    }
    if (!world.air) refuse("rainfall", "a planet with no air", "remove it, or set air = true in [planet]");
  }
}

}  // namespace esker
