// Samples of a planet that keep their distance apart as the meridians close in.
#pragma once

#include "engine/surface.h"

namespace esker::globe {

// Every `stride`th column of a grid. A grid with wider cells would not do: its detail follows its longer step in
// degrees.
struct Lattice {
  Grid grid;
  Window window;  // Its columns count in strides.
  Index stride = 1;

  // Of a column of the window, counted from its first.
  double x(Index c) const { return grid.x((window.column + c) * stride); }
  Lattice grown(Halo halo) const { return {grid, window.grown(halo), stride}; }
  Raster read(const Surface& surface, const Progress& progress = {}) const;
};

}  // namespace esker::globe
