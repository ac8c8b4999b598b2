// Samples of a surface round each of many places along a line.
#pragma once

#include "engine/surface.h"
#include "ops/shapes/datum.h"

namespace esker::roads {

class Swath {
 public:
  static constexpr Index kLeastLook = 48;  // Cells across one read of the surface.

  // Keeps what lies within `margin` metres of each place, up to a few cells. `halo` is the surface's on this grid:
  // places that are nearer than that share one read. On a planet, each read is of a tangent plane.
  Swath(const Surface& surface, const Grid& grid, Index halo, std::span<const Vec3> places, double margin,
        const Progress& progress);

  // What `around` gives windows of.
  const Grid& grid() const { return grid_; }
  ConstView around(std::size_t place) const { return samples_[place].view(); }
  // Metres from a point near a place to one of the samples round it. There must be a margin.
  double distance(std::size_t place, Vec3 from, Index column, Index row) const;
  // Both are bilinear, at a position within the margin of that place.
  double height(std::size_t place, Vec3 at) const;
  Vec3 gradient(std::size_t place, Vec3 at) const;

 private:
  struct Spot {
    ConstView cell;
    double east = 0;  // Shares of the cell.
    double south = 0;
  };

  Vec2 local(std::size_t place, Vec3 at) const { return planes_.empty() ? at.ground() : planes_[place]->local(at); }
  Spot spot(std::size_t place, Vec3 point) const;

  Grid grid_;
  std::vector<Raster> samples_;
  std::vector<std::shared_ptr<const shapes::TangentPlane>> planes_;  // On a planet, that of each place.
};

}  // namespace esker::roads
