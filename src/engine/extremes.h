// Ways to learn a surface's range before its samples are written.
#pragma once

#include "core/scratch.h"
#include "engine/surface.h"

namespace esker {

struct HeldSamples {
  Scratch samples;
  Statistics statistics;
};

// Makes `window`, which is not empty, and measures each block while it is in the cache.
HeldSamples hold(const Surface& surface, const Grid& grid, const Window& window, const Progress& progress);

// Measures only the blocks of `window` where a coarser grid says that an extreme may lie. The range is nearly always
// the window's, and never wider: a caller must check it against the samples as they pass.
Statistics likely_extremes(const Surface& surface, const Grid& grid, const Window& window, const Progress& progress);

}  // namespace esker
