// The ground that roads take, for the measures that follow it.
#pragma once

#include "engine/op.h"

namespace esker::paths {

// In `prepare`. It is 1 where a town's houses and gardens line its streets, and fades beyond. None without a street.
std::optional<Surface> built_up(const Setting& setting);

}  // namespace esker::paths
