// A place for the folder that knows cities to fill, before `main`. Without it, no recipe has any.
#pragma once

#include "core/polygon.h"
#include "engine/terrain.h"

namespace esker {

// In the world's coordinates.
inline std::vector<Polygon> (*building_footprints)(const Terrain& terrain, const Progress& progress) = nullptr;

// The op of the layer that a town adds for its streets. It is in no registry, since no recipe is meant to name it.
inline constexpr std::string_view kStreetsOp = "[[city]]";
inline const OpType& (*town_streets)() = nullptr;

inline bool lays_streets(const Table& layer) {
  const Entry* op = layer.find("op");
  return op != nullptr && op->value.as<std::string>() != nullptr && *op->value.as<std::string>() == kStreetsOp;
}

}  // namespace esker
