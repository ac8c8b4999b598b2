// Settles a recipe's [world]: its keys, their defaults, and the grid of an imported file.
#pragma once

#include "engine/op.h"
#include "engine/recipe.h"
#include "recipe/load.h"

namespace esker {

inline constexpr Index kMostSamplesASide = (Index(1) << 24) + 1;
// Only parts of so fine a grid can be read. Its samples are 9 mm apart on the largest planet.
inline constexpr Index kMostSamplesRoundAPlanet = (Index(1) << 36) + 1;

const std::vector<Parameter>& world_parameters();

void check_resolution(Resolution resolution, Index most = kMostSamplesASide);

// If the imported grid is a planet's, it is in degrees, and the world gets a projection that suits it.
// A world that `extends` the imported grid lies round it, and in step with its samples.
World settle_world(const Table& table, const std::optional<Georeference>& imported,
                   const std::optional<Resolution>& override, bool extends = false);

}  // namespace esker
