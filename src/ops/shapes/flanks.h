// All that a route gives the samples of a patch, in one pass. The code is in route.cpp.
#pragma once

#include "ops/shapes/route.h"

namespace esker::shapes {

// One line at one sample.
struct Flank {
  double top = 0;    // The line's height abreast of it.
  double cover = 0;  // The route's footprint.
  Vec3 away;         // From the line, of about unit length.
};

// By place in a Patch::Array. `top` is what Earthworks gives, but for a float's rounding, at a fraction of the cost.
std::vector<Flank> flanks_of(const Route& route, const GradeLine& line, const Patch& patch, const Grid& grid);

}  // namespace esker::shapes
