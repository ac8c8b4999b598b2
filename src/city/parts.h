// Which building each part belongs to, as OpenStreetMap's Simple 3D Buildings has it: the outline that it lies in.
#pragma once

#include <span>

#include "city/building.h"

namespace esker::city {

// For each of `parts`, which are numbers in `buildings`: the smallest other building that is no part and holds most
// of it. Parts with no such outline get the largest of those that they stand in or on, which may be their own number.
std::vector<std::size_t> wholes_of(std::span<const Building> buildings, std::span<const std::size_t> parts,
                                   bool on_planet);

}  // namespace esker::city
