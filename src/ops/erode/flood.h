// Gives every cell a way downhill to an outlet (priority flood: Barnes, Lehman & Mulla 2014).
#pragma once

#include "ops/erode/plane.h"

namespace esker::erosion {

// 1 where water leaves: the sea, and the edges of a plane that does not wrap. There is at least one.
using Outlets = Cells<std::uint8_t>;

// A tree over all cells, grown from the outlets through the lowest ground first.
struct Flood {
  Cells<Cell> order;    // Each cell comes after its way out.
  Cells<Cell> way_out;  // An outlet's is itself.
};

// Heights within 1/65,536 of their span count as equal, and are taken in the order met.
Flood flood(const Plane& heights, const Outlets& outlets);

// Both leave every cell at least `drop` above its way out: one by cutting through each hollow's rim, the other by
// raising its floor.
void breach(Plane& heights, const Outlets& outlets, float drop);
void fill_hollows(Plane& heights, const Outlets& outlets, float drop);

}  // namespace esker::erosion
