// Lays one layer on those beneath it.
#pragma once

#include "engine/node.h"

namespace esker {

enum class Blend { add, replace, subtract, multiply, min, max };

struct Mask {
  NodePtr node;
  bool inverted = false;
};

// Zero everywhere: where every stack starts.
NodePtr level_ground();

// below + (blended - below) * masks * opacity, exact where that product is 0 or 1. A void in a mask counts as 0.
NodePtr blend_node(NodePtr below, NodePtr top, Blend blend, std::vector<Mask> masks, float opacity);

// The product of the masks; 1 if there are none.
NodePtr mask_node(std::vector<Mask> masks);

}  // namespace esker
