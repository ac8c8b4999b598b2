// Gives every cell a way downhill to an outlet.
#pragma once

#include "ops/erode/plane.h"

namespace esker::erosion {

// 1 where water leaves: the sea, and the edges of a plane that does not wrap. There is at least one.
using Outlets = Cells<std::uint8_t>;

// A cell's way out leads to an outlet over the lowest passes. Both of these leave every cell at least `drop` above
// the next on that way: one by cutting through each hollow's rim, the other by raising its floor.
void breach(Plane& heights, const Outlets& outlets, float drop);
void fill_hollows(Plane& heights, const Outlets& outlets, float drop);

}  // namespace esker::erosion
