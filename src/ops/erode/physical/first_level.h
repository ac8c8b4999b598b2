// The coarsest level, which is made whole: a bounded world, a planet, or one province of an endless one.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// One patch for each of its Mesh's windows.
struct FirstLevel {
  std::vector<Patch> patches;

  std::size_t bytes() const;
};

// `outside` is 1 on the cells of `window` that are not to be made, and that no water may cross; it may be empty. The
// window of a wrapped world is its domain, and a planet needs none.
FirstLevel first_level(const Country& country, const Window& window, const Outlets& outside, const Progress& progress);

}  // namespace esker::erosion::physical
