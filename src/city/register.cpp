// Gives recipes their [[city]].
#include "city/inventory.h"
#include "city/keys.h"
#include "city/street_layer.h"
#include "engine/buildings.h"
#include "recipe/tables.h"

namespace esker::city {
namespace {

std::vector<Polygon> footprints_of(const Terrain& terrain, const Progress& progress) {
  Progress quiet = progress;
  quiet.on_warning = nullptr;  // Whatever writes or draws the buildings tells of their faults.
  std::vector<Polygon> footprints;
  for (Building& building : take_inventory(terrain, quiet).buildings)
    footprints.push_back(std::move(building.footprint));
  return footprints;
}

bool register_cities() noexcept {
  building_footprints = footprints_of;
  town_streets = streets_op;
  provide(TableType{.name = "city", .parameters = Parameters<CityKeys>::table, .add_layers = add_street_layers});
  return true;
}

[[maybe_unused]] const bool kRegistered = register_cities();

}  // namespace
}  // namespace esker::city
