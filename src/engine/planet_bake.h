// Reads a bake of all of a planet on any of its grids.
#pragma once

#include "core/grid.h"
#include "core/raster.h"

namespace esker {

// `map` covers a Grid::of_planet with an odd number of columns, and joins up at the date line and over the poles.
void interpolate_map(const Raster& map, const Grid& grid, View out);
// Gives each sample the largest of the four of `map` that lie round it.
void largest_in_map(const Raster& map, const Grid& grid, View out);

}  // namespace esker
