// A terrain that is checked now and made later. Making one may be slow: a layer that measures the relief of eroded
// ground has to erode it.
#pragma once

#include "engine/terrain.h"

namespace esker {

struct DeferredTerrain {
  Hash key = 0;  // Equal keys mean equal heights.
  // Gives any warning that is left, and throws if a file that the recipe reads has changed meanwhile.
  std::function<Terrain(const Progress&)> make;
};

// Throws for every fault, and gives every warning, that does not depend on the ground's heights. `name` is for
// messages.
DeferredTerrain defer_terrain(Recipe recipe, const std::string& name, const Registry& registry,
                              const Progress& progress, const std::shared_ptr<BakeCache>& bakes);

}  // namespace esker
