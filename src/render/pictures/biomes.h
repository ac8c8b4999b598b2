// The colours of the field `biome`, whose numbers are classes.
#pragma once

#include "engine/terrain.h"
#include "render/pictures/map_sheet.h"

namespace esker {

// False if the recipe has a field of its own by that name.
bool is_biome(const Terrain& terrain, const std::string& field);

// A pixel a sample. `key` gets the classes that are there.
Image paint_biomes(ConstView classes, std::vector<Swatch>& key);

}  // namespace esker
