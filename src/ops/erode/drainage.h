// Where water goes, and how much of it passes each cell.
#pragma once

#include "ops/erode/flood.h"
#include "ops/erode/flow_order.h"

namespace esker::erosion {

struct Routing {
  std::uint32_t key = 0;
  // 0 follows the true way down, between two neighbours (D-infinity: Tarboton 1997). Otherwise each cell picks one
  // neighbour, whose slope has lost up to this share by chance, so that rivers wander.
  float wander = 0;
  // If true, which of its two receivers a cell's water goes to is drawn by hash; otherwise it goes to the nearer.
  bool dither = true;
  std::uint32_t draw = 0;  // Changes those draws, and nothing else.
};

// A cell drains toward a point between two neighbours, and all its water goes to one of them, so streams stay narrow.
// An outlet, or a cell with no lower neighbour, is its own receiver.
struct Directions {
  explicit Directions(Shape shape) : receiver(shape), other(shape), other_share(shape), distance(shape) {}

  void find(const Plane& heights, const Outlets& outlets, const Routing& routing);

  // The value of `plane` at the point that cell `i` drains toward.
  float below(const float* plane, Cell i) const {
    return plane[receiver[i]] + other_share[i] * (plane[other[i]] - plane[receiver[i]]);
  }

  Cells<Cell> receiver;  // Gets the water.
  Cells<Cell> other;
  Plane other_share;
  Plane distance;  // Cells.
};

struct Drainage : Directions {
  explicit Drainage(Shape shape) : Directions(shape), order(shape), area(shape) {}

  // `rain` may be empty, for 1 everywhere.
  void route(const Plane& heights, const Outlets& outlets, const Plane& rain, const Routing& routing);

  // As FlowOrder's, for a visit that calls below().
  void upstream(auto visit, const auto*... arrays) const {
    order.upstream(visit, receiver.data(), other.data(), other_share.data(), arrays...);
  }

  FlowOrder order;
  Plane area;  // The rain on all the cells that drain through this one, itself included.
};

}  // namespace esker::erosion
