// What came of each city, as every command's --json tells it.
#pragma once

#include "city/inventory.h"
#include "commands/report.h"

namespace esker::commands {

inline Json cities_json(const std::vector<city::CityReport>& cities) {
  Json list = Json::array();
  for (const city::CityReport& city : cities) {
    list.push_back({{"name", city.name},
                    {"credit", city.credit.empty() ? Json() : Json(city.credit)},
                    {"buildings", city.buildings},
                    {"default_heights", city.default_heights},
                    {"unread_heights", city.unread_heights},
                    {"repaired", city.repaired},
                    {"skipped", city.skipped},
                    {"passed_over", city.passed_over},
                    {"not_buildings", city.not_buildings},
                    {"outlines", city.outlines}});
  }
  return list;
}

}  // namespace esker::commands
