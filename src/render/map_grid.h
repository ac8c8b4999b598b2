// The samples that a map needs: one at each corner of each pixel.
#pragma once

#include "core/grid.h"

namespace esker {

struct MapGrid {
  Grid grid;
  Window window;
};

// Covers `window` of `world`, to the nearest pixel, with `size` square pixels along its longer side. The grid is laid
// over the world's whole extent, as the engine expects, or over several if the window is larger than the world.
MapGrid map_grid(const Grid& world, const Window& window, Index size);

}  // namespace esker
