// Reads a bake of all of a planet on any of its grids.
#pragma once

#include <vector>

#include "core/grid.h"
#include "core/interpolant.h"
#include "core/raster.h"

namespace esker {

// `map` covers a Grid::of_planet with an odd number of columns, and joins up at the date line and over the poles.
void interpolate_map(const Raster& map, const Grid& grid, View out);
// Gives each sample the largest of the four of `map` that lie round it.
void largest_in_map(const Raster& map, const Grid& grid, View out);

// The same two for many maps of one size, which then share the work of finding their samples.
class MapReader {
 public:
  MapReader(const Raster& any_map, const Grid& grid, const Window& window);

  void interpolate(const Raster& map, View out) const;
  void largest(const Raster& map, View out) const;

 private:
  // A column or row of the map, and a place between it and the next.
  struct Tap {
    explicit Tap(double place) : index(Index(place)), weights(Interpolant::weights(float(place - double(index)))) {}

    Index index;
    Interpolant::Weights weights;
  };

  std::vector<std::pair<Tap, std::size_t>> rows_;  // Each with its set of columns, which changes only at a pole.
  std::vector<std::vector<Tap>> columns_;
};

}  // namespace esker
