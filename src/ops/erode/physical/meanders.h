// Bends rivers on their floors, as a part of the warp from one level to the next.
#pragma once

#include "ops/erode/physical/segments.h"
#include "ops/erode/physical/unfolded.h"

namespace esker::erosion::physical {

// Pushes each river along its normal on the three levels where its bends are 4 to 30 cells long. The first push makes
// waves, and the others fatten them into loops. `channels` is Patch::channel, and `kept` may be empty; both cover the
// warp's window.
void add_meanders(const Country& country, int level, const Patch& patch, const Plane& channels, const Plane& kept,
                  const Unfolded& unfolded, Warp& warp);

}  // namespace esker::erosion::physical
