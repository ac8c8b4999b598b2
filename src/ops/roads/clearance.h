// How high a road must be for water to pass under it.
#pragma once

#include "ops/roads/network.h"

namespace esker::roads {

// At each of `places`, which divide the subgrade's own road evenly, the heights that keep it dry, and let the later
// roads that it meets stay dry. A range is empty where any height will do.
std::vector<Range> clearances(const Network& network, const Subgrade& subgrade, const Grid& grid,
                              std::span<const Vec3> places, const Progress& progress);

// Raises those limits wherever `ground`, at the same places, lies under the sea.
void clear_sea(std::span<const double> ground, double sea_level, std::vector<Range>& limits);

}  // namespace esker::roads
