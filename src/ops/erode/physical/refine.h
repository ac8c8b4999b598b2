// Makes a tile from the level before it.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// The part of the level before that `window` of `level` is made from.
Window parent_window(const Country& country, int level, const Window& window);

// `parent` covers parent_window.
Patch refine(const Country& country, int level, const Window& window, const Patch& parent, const Progress& progress);

}  // namespace esker::erosion::physical
