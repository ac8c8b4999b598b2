// Planets as equirectangular maps, and what cannot be made of a planet.
#pragma once

#include "commands/request.h"

namespace esker::commands {

// The grid to write or measure: the recipe's own, or --bounds of a planet. Throws for options that do not suit it.
World map_of(const World& world, const Request& options);

// Throws if `world` is a planet. `output` is what was asked for.
void refuse_planet(const World& world, std::string_view output);

}  // namespace esker::commands
