// A grid of heights laid on the world at any place, size and angle.
#pragma once

#include "ops/shapes/edge.h"

namespace esker::shapes {

class Stamp {
 public:
  // Gives a view of a window of the source, which need last only until the next call.
  using Source = std::function<ConstView(const Window&)>;

  // The source's corner samples land on the corners of `frame`. On a planet its centre is in degrees, and the rest is
  // in the tangent plane there.
  Stamp(const Rectangle& frame, double feather, Index columns, Index rows, const Setting& setting);

  Box bounds() const { return frame_.bounds(0); }
  // Writes 0 to 1.
  void cover(const Block& block) const;
  // Sets the block to zero, and visits each sample that it covers, with its position along the stamp's own axes.
  void each_covered(const Block& block, const std::function<void(Vec2 own, float& sample)>& visit) const;
  // Writes the heights wherever the cover is above 0.
  void apply(const Source& source, const Block& block) const;

 private:
  Box reach(const Grid& grid) const { return in_world(frame_.bounds(fringe(grid)), plane_); }

  std::optional<TangentPlane> plane_;
  Rectangle frame_;
  Feather feather_;
  Grid source_;  // In the frame's own coordinates.
  Copies copies_;
};

}  // namespace esker::shapes
