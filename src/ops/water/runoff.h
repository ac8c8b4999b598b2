// How much land drains through each sample of a block, on ground whose rivers a Drainage knows.
#pragma once

#include "ops/planes/plane.h"
#include "ops/water/channels.h"

namespace esker::ops {

// Water is followed this many samples over the ground. By then it has reached a river, but on the finest grids.
inline constexpr Index kFarthestRunoff = 64;
inline constexpr Index kRunoffHalo = kFarthestRunoff + 2;

// Square kilometres, over the block grown by `rim`. The block's input needs a halo of kRunoffHalo more.
erosion::Plane runoff_of(const Block& block, const Channels& channels, Index rim = 0);

}  // namespace esker::ops
