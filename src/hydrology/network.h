// The cells that rivers pass through, as trees, with each river's size, order and level.
#pragma once

#include "hydrology/river.h"
#include "hydrology/watershed.h"

namespace esker::hydrology {

struct RiverSizes {
  double unit_area = 0;  // Square kilometres in the flow graph's unit of area.
  double threshold = 0;  // Square kilometres that a river drains at its source.
  double width = 0;      // Metres, where it drains one square kilometre.
  double depth = 0;      // The same.
  double widest = 0;     // Metres.

  // The threshold in the flow graph's unit, but never so low that every cell would be a river.
  float source() const { return float(std::max(threshold / unit_area, 16.0)); }
};

struct RiverNode {
  static constexpr int kNone = -1;

  Cell cell = 0;
  Cell bed = 0;  // The cell whose ground it lies on: its own, but for a mouth in a void the one before.
  int next = kNone;
  int main_donor = kNone;  // The one that drains most.
  int donors = 0;
  int order = 1;  // Strahler's.
  Section section;
};

// What grading a river needs besides the flow graph.
struct Course {
  std::function<double(Cell from, Cell to)> distance;  // Metres between neighbours.
  std::function<bool(const RiverNode&)> in_lake;
};

// Each node comes before its next, and an outlet has one for each river that reaches it. Rivers cross lakes at their
// level, and cut through the rim of every other hollow. Water in `graph` must not spread once it is a river.
std::vector<RiverNode> river_network(const FlowGraph& graph, const Flooded& land, const RiverSizes& sizes,
                                     const Course& course);

}  // namespace esker::hydrology
