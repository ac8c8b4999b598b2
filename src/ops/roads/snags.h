// Checks a line that a search has found against the ground as its design will survey it, which is finer.
#pragma once

#include "engine/op.h"
#include "ops/roads/standard.h"

namespace esker::roads {

// The worst spot of a stretch that cannot be built within the deepest earthwork.
struct Snag {
  Vec2 place;
  double depth = 0;  // Metres of cut or fill that it would take.
};

// `line` holds the rows of a path's `points`, and `setting` is that of Hook::site.
std::vector<Snag> snags_of(const Rows& line, const Standard& standard, const Setting& setting);

}  // namespace esker::roads
