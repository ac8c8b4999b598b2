// Planets as equirectangular maps.
#pragma once

#include "commands/request.h"
#include "recipe/document.h"

namespace esker::commands {

// The grid to write or measure: the recipe's own, or --bounds of a planet. Throws for options that do not suit it.
World map_of(const World& world, const Request& options);

// For --piece. Throws unless the recipe has a planet.
void check_has_planet(const Document& document);

}  // namespace esker::commands
