// Leads a road to a town.
#pragma once

#include "ops/path/keys.h"

namespace esker::paths {

// The layer's lines, each carried on from its last point to the street's end that suits it, in the town that `to`
// names. For the hook `site`.
std::vector<Rows> led_to_town(const PathKeys& keys, const Setting& setting);

}  // namespace esker::paths
