// Gives recipes their [[city]].
#include "city/keys.h"
#include "recipe/tables.h"

namespace esker::city {
namespace {

bool register_cities() noexcept {
  provide(TableType{.name = "city", .parameters = Parameters<CityKeys>::table, .check = [](const Recipe& recipe) {
                      read_city_keys(recipe);
                    }});
  return true;
}

[[maybe_unused]] const bool kRegistered = register_cities();

}  // namespace
}  // namespace esker::city
