// What came of each city, as every command's --json tells it.
#pragma once

#include "globe/city/survey.h"
#include "report.h"

namespace esker::cli {

inline Json cities_json(const std::vector<globe::CityReport>& cities) {
  Json list = Json::array();
  for (const globe::CityReport& city : cities) {
    list.push_back({{"name", city.name},
                    {"credit", city.credit.empty() ? Json() : Json(city.credit)},
                    {"buildings", city.buildings},
                    {"default_heights", city.default_heights},
                    {"unread_heights", city.unread_heights},
                    {"repaired", city.repaired},
                    {"skipped", city.skipped},
                    {"passed_over", city.passed_over}});
  }
  return list;
}

}  // namespace esker::cli
