// The keys of [climate].
#pragma once

#include "engine/parameters.h"
#include "engine/recipe.h"

namespace esker {

inline constexpr double kEarthTilt = 23.44;

struct ClimateKeys {
  std::optional<double> temperature;
  std::optional<double> rainfall;
  double latitude = 45;
  std::optional<double> wind;
  double tilt = kEarthTilt;

  static void describe(Parameters<ClimateKeys>& p);
};

// The defaults if `table` is null.
ClimateKeys read_climate(const Table* table);

// Throws for a key that is wrong, or that means nothing on the recipe's kind of world.
void check_climate(const Recipe& recipe);

}  // namespace esker
