// Plans a town's streets on its ground.
#pragma once

#include "city/town_survey.h"

namespace esker::city {

struct Street {
  std::vector<Vec2> knots;  // In the town's plan. Streets that meet share one.
  double width = 0;         // Metres.
};

// Each but the first starts on an earlier one. None if no dry and gentle ground lies within the town's radius.
std::vector<Street> grow_streets(const Town& town, const TownSurvey& survey, const Progress& progress);

}  // namespace esker::city
