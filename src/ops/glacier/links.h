// River segments, joined into trees.
#pragma once

#include <span>

#include "hydrology/drainage.h"

namespace esker::ops::glacial {

// Each node once. The first ones are the segments' upper ends, in their order; mouths follow.
struct Links {
  explicit Links(std::span<const hydrology::Segment> segments);

  int size() const { return int(nodes.size()); }

  std::vector<hydrology::StreamNode> nodes;
  std::vector<int> receiver;    // -1 at a mouth.
  std::vector<int> main_donor;  // -1 at a source.
};

}  // namespace esker::ops::glacial
