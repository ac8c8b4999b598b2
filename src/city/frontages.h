// The buildings of a town whose streets are laid as roads.
#pragma once

#include "city/town.h"

namespace esker::city {

// They line all the terrain's roads within the town's radius, and stand on none. They are in the town's plan, with no
// ids, in groups of neighbours. No two touch.
std::vector<std::vector<Building>> build_along_roads(const Town& town, const Terrain& terrain,
                                                     const Progress& progress);

}  // namespace esker::city
