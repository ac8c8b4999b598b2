// Buildings on a map.
#pragma once

#include "core/image.h"
#include "engine/terrain.h"

namespace esker {

inline constexpr Rgb kFootprintColor{0x4a, 0x38, 0x36};

// Draws the recipe's buildings, and their credits, on the pixels `land`, which show `ground`. A pixel gets ink for the
// exact share of it that is built on.
void draw_cities(Image& image, const Window& land, const Extent& ground, const Terrain& terrain,
                 const Progress& progress = {});

}  // namespace esker
