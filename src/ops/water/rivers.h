// The rivers of a recipe, as lines.
#pragma once

#include "engine/bake_cache.h"
#include "engine/op_type.h"
#include "engine/recipe.h"
#include "hydrology/river.h"

namespace esker::ops {

// Those that the last enabled `rivers` layer carves; failing one, those that such a layer would carve on top.
std::vector<hydrology::River> rivers_of(Recipe recipe, const Registry& registry, const Progress& progress = {},
                                        std::shared_ptr<BakeCache> bakes = nullptr);

}  // namespace esker::ops
