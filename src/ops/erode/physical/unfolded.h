// Stencils whose bits must not depend on which face of a planet a window is unfolded from. Each cell takes its
// neighbours in the order of its own face, so sums round alike and ties break alike.
#pragma once

#include "hydrology/flow_graph.h"
#include "ops/erode/physical/lattice.h"

namespace esker::erosion::physical {

// Any lattice will do: only a planet's has windows that are turned.
class Unfolded {
 public:
  Unfolded(const Lattice& lattice, int level, const Window& window);

  Plane blurred(const Plane& plane, int passes = 1) const;
  // By D-infinity, with one of each cell's two receivers drawn by chance. None is a cell that shows twice, or is within
  // `clearance` of a corner; nor has such a cell any.
  Cells<Cell> receivers(const Plane& heights, const Outlets& outlets, const Plane& draws, Index clearance) const;
  // An order of the cells that is the same in any window.
  bool is_before(Cell one, Cell other) const;

 private:
  Site site_of(Cell i) const { return {window_.column + i % window_.width, window_.row + i / window_.width}; }

  Window window_;
  std::optional<Cube> cube_;  // None unless the window reaches an edge.
  std::vector<Sheet> turned_;
};

}  // namespace esker::erosion::physical
