// What stands on the blocks of an invented town.
#pragma once

#include "city/streets.h"

namespace esker::city {

// In metres east and north of the town's centre, within its radius, and with no ids. No two touch.
std::vector<Building> build_district(const Town& town, const Streets& streets, const District& district);

}  // namespace esker::city
