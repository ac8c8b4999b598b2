// Chooses a world's projection, and its place in that.
#pragma once

#include "recipe/world_keys.h"

namespace esker {

// `native` is the grid of the first import. If that is a planet's, it is in degrees.
WorldPlacement place_world(const Table& table, const WorldKeys& keys, std::optional<Georeference> native);

}  // namespace esker
