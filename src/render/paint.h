// The colour that a terrain's materials give its ground.
#pragma once

#include "engine/terrain.h"

namespace esker {

// A pixel for each sample of `window`. Materials are mixed in linear light; there is at least one.
Image paint_materials(const std::vector<Material>& materials, const Grid& grid, const Window& window,
                      const Progress& progress = {});

}  // namespace esker
