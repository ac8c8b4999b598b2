// The keys of a [[city]].
#pragma once

#include "city/town.h"

namespace esker::city {

struct CityKeys {
  std::string name;
  bool enabled = true;
  std::string credit;

  std::string path;  // Empty for a town.
  std::string layer;
  std::string crs;
  std::string id_attribute;
  std::string height_attribute;
  std::string levels_attribute;
  double level_height = 3;
  double default_height = 6;

  std::optional<Vec2> at;
  double radius = Town{}.radius;
  double tallest = Town{}.tallest;
  double block = Town{}.block;
  double steepest = Town{}.steepest;
  bool streets = false;
  double grade = Town{}.grade;
  std::optional<std::int64_t> seed;

  static void describe(Parameters<CityKeys>& p);
};

// One for each of the recipe's tables, checked, and named by its number if it has no name.
std::vector<CityKeys> read_city_keys(const Recipe& recipe);

// The town of the recipe's city at `index`, which has `at`, on the world that the layers lie on.
Town town_of(const CityKeys& keys, std::size_t index, const Recipe& recipe);

}  // namespace esker::city
