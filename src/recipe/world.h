// Settles a recipe's [world]: its keys, their defaults, and the grid of an imported file.
#pragma once

#include "engine/op.h"
#include "engine/recipe.h"
#include "recipe/load.h"

namespace esker {

inline constexpr Index kMostSamplesASide = (Index(1) << 24) + 1;

const std::vector<Parameter>& world_parameters();

void check_resolution(Resolution resolution);

World settle_world(const Table& table, const std::optional<Georeference>& native,
                   const std::optional<Resolution>& override);

}  // namespace esker
