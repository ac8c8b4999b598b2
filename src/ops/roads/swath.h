// Samples of a surface round each of many places along a line.
#pragma once

#include "engine/surface.h"

namespace esker::roads {

class Swath {
 public:
  static constexpr Index kLeastLook = 48;  // Cells across one read of the surface.

  // Keeps what lies within `margin` metres of each place, up to a few cells. `halo` is the surface's on this grid:
  // places that are nearer than that share one read.
  Swath(const Surface& surface, const Grid& grid, Index halo, std::span<const Vec2> places, double margin,
        const Progress& progress);

  const Grid& grid() const { return grid_; }
  ConstView around(std::size_t place) const { return samples_[place].view(); }
  // Both are bilinear, at a position within the margin of that place.
  double height(std::size_t place, Vec2 at) const;
  Vec2 gradient(std::size_t place, Vec2 at) const;

 private:
  struct Spot {
    ConstView cell;
    double east = 0;  // Shares of the cell.
    double south = 0;
  };

  Spot spot(std::size_t place, Vec2 at) const;

  Grid grid_;
  std::vector<Raster> samples_;
};

}  // namespace esker::roads
