// A grid of heights laid on the world at any place, size and angle.
#pragma once

#include "ops/shapes/edge.h"

namespace esker::shapes {

class Stamp {
 public:
  // Gives a view of a window of the source, which need last only until the next call.
  using Source = std::function<ConstView(const Window&)>;

  // The source's corner samples land on the corners of `frame`.
  Stamp(const Rectangle& frame, double feather, Index columns, Index rows, const Setting& setting);

  Box bounds() const { return frame_.bounds(0); }
  // Writes 0 to 1.
  void cover(const Block& block) const;
  // Writes the heights wherever the cover is above 0.
  void apply(const Source& source, const Block& block) const;

 private:
  Rectangle frame_;
  Feather feather_;
  Grid source_;  // In the frame's own coordinates.
  Copies copies_;
};

}  // namespace esker::shapes
