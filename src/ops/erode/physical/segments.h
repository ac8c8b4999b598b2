// Rivers from one level to the next: they move with the ground, and are cut into shorter pieces.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// Calls visit(cell, share of the way along, distance in cells) for the window's cells within `radius` of a segment's
// start, along each axis.
void each_near(const Window& window, const Segment& segment, Index radius, auto visit) {
  const StreamNode& from = segment.from;
  const Window box =
      overlap(window, Window{nearest_index(from.column), nearest_index(from.row), 1, 1}.grown({radius, radius}));
  const float east = in_cells(segment.to.column - from.column);
  const float south = in_cells(segment.to.row - from.row);
  const float inverse = 1 / (east * east + south * south + 1e-9F);
  for (Index r = box.row; r < box.end_row(); ++r) {
    const float y = in_cells(r * kFixedCell - from.row);
    auto i = Cell((r - window.row) * window.width + box.column - window.column);
    for (Index c = box.column; c < box.end_column(); ++c, ++i) {
      const float x = in_cells(c * kFixedCell - from.column);
      const float along = between((x * east + y * south) * inverse, 0, 1);
      visit(i, along, norm(x - along * east, y - along * south));
    }
  }
}

// The next level takes its ground at each sample of a patch from this far away, in the patch's cells. That hides the
// grid, and bends the rivers.
struct Warp {
  static constexpr float kLongest = 1.5F;

  Window window;  // Two windows agree but within 6 cells of their edges.
  Plane east;
  Plane south;
};

Warp warp_of(const Country& country, int level, const Patch& patch, const Plane& hillsides, const Plane& kept,
             const Window& window);

// Adds `segment` to the patch, in pieces shorter than a cell. `cell` is in metres.
void add_in_pieces(const Segment& segment, float cell, Patch& patch);

// Adds rivers to a patch of the next level, where the warp takes them.
void inherit_rivers(std::span<const Segment> rivers, const Warp& warp, float cell, Patch& child);

}  // namespace esker::erosion::physical
