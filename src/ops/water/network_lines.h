// The rivers of a Drainage as whole lines, found from any window.
#pragma once

#include "engine/op.h"
#include "hydrology/drainage.h"

namespace esker::ops {

struct NetworkLines {
  std::shared_ptr<const hydrology::Drainage> drainage;
  Extent world;
  bool bounded = false;  // Lines end at the world's edge.
  double spacing = 1;    // Metres between points, at most about, unless the request says.
  float threshold = 0;   // Square kilometres that the smallest river drains.
  float width = 0;       // Metres, where a river drains one of them.

  // Each runs from a source or a confluence to the next confluence or a mouth, however far past the area that is. With
  // no area, those of `world`.
  Features operator()(const FeatureRequest& request) const;
};

}  // namespace esker::ops
