// Where water goes, and how much of it passes each cell. This is all that the solvers know of a mesh.
#pragma once

#include "hydrology/flow_order.h"

namespace esker::hydrology {

// A cell drains toward a point between two neighbours, its receivers. An outlet, or a cell with no lower neighbour, is
// its own receiver. Lengths and areas are in the topology's units.
struct FlowGraph {
  explicit FlowGraph(const CellRows& rows)
      : receiver(rows.cells()),
        other(rows.cells()),
        other_share(rows.cells()),
        distance(rows.cells()),
        area(rows.cells()),
        order(rows) {}

  // The entry of `values` at the point that cell `i` drains toward.
  float below(const float* values, Cell i) const {
    return values[receiver[i]] + other_share[i] * (values[other[i]] - values[receiver[i]]);
  }

  // As FlowOrder's, for a visit that calls below().
  void upstream(auto visit, const auto*... arrays) const {
    order.upstream(visit, receiver.data(), other.data(), other_share.data(), arrays...);
  }

  // Both find `order`, and turn `area` from what each cell adds into what drains through it. In the first, all of a
  // cell's water goes to `receiver`, so streams stay narrow. In the second it spreads to both, until `stream` has
  // gathered: from there on `other_share` is made 0.
  void accumulate();
  void accumulate_spreading(float stream);
  // What passes each cell if `water` falls on the cells and spreads by `other_share`.
  Cells<float> gathered(Cells<float> water) const;

  std::size_t bytes() const;

  Cells<Cell> receiver;
  Cells<Cell> other;
  Cells<float> other_share;  // How far that point lies from `receiver` to `other`, 0 to 1.
  Cells<float> distance;     // To that point.
  Cells<float> area;         // The drainage area, which includes the cell's own.
  FlowOrder order;
};

}  // namespace esker::hydrology
