// A river as a line.
#pragma once

#include <vector>

#include "core/geometry.h"

namespace esker::hydrology {

// A river at one place. Lengths are in metres.
struct Section {
  float surface = 0;  // The water's height, which never rises downstream.
  float area = 0;     // Square kilometres drained.
  float width = 0;
  float depth = 0;   // In midstream.
  float cut = 0;     // From the old ground down to the surface.
  float banked = 1;  // 0 in a lake or the sea, where no banks are built.
};

struct RiverPoint : Section {
  Vec2 at;
};

// From a source or a confluence, downstream to the next confluence or an outlet. In a wrapped world it starts within
// the world, and may run on past the edge.
struct River {
  std::vector<RiverPoint> points;  // Two or more.
  int order = 1;                   // Strahler's.
};

}  // namespace esker::hydrology
