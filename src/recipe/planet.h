// Settles a recipe's [planet].
#pragma once

#include "engine/parameters.h"
#include "recipe/load.h"

namespace esker {

const std::vector<Parameter>& planet_parameters();

World settle_planet(Table table, const std::optional<Resolution>& override);

// The flat world that `table`, a recipe's [world], cuts from `planet`.
World settle_piece(World planet, Table table, const std::optional<Resolution>& override);

// The map of `bounds` on a planet, for writing and measuring. A recipe keeps the whole planet as its world, so that
// its heights do not depend on the part. `override` counts the part's samples.
World part_of_planet(World world, const Extent& bounds, const std::optional<Resolution>& override);

}  // namespace esker
