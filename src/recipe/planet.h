// Settles a recipe's [planet].
#pragma once

#include "engine/parameters.h"
#include "recipe/load.h"

namespace esker {

const std::vector<Parameter>& planet_parameters();

World settle_planet(Table table, const std::optional<Resolution>& override);

}  // namespace esker
