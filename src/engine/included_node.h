// The heights of a layer that lays another recipe.
#pragma once

#include "engine/assembly.h"

namespace esker {

// They lie on `host`'s world, and are 0 past the edges of their own.
NodePtr included_node(const Layer& layer, const Recipe& host, const Registry& registry, const Progress& progress,
                      const std::shared_ptr<BakeCache>& bakes, Assembly::Run run);

}  // namespace esker
