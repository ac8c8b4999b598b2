// Water as a recipe draws it. Nothing here depends on the ground. Places are in the world's coordinates.
#pragma once

#include "engine/op.h"
#include "ops/shapes/deferred.h"

namespace esker::drawn {

struct RiverSketch {
  struct Point {
    Vec2 place;
    std::optional<double> level;
    std::size_t number = 0;  // From 1, for messages.
  };

  std::vector<Point> points;  // At least two, none where the one before is.
  std::optional<double> width;
  std::string name;  // For messages; empty if it is its layer's only one.
};

struct LakeSketch {
  std::vector<std::vector<Vec2>> rings;  // The shore, then islands. The water is on the left of each.
  std::optional<double> level;
  double depth = 0;
  double stray = 0;  // Metres by which the shore may miss the outline that was drawn, about.
  std::string name;
};

// One layer's.
struct Sketch {
  std::shared_ptr<const Blame> layer;
  shapes::DeferredFault fault;
  Hash seed = 0;
  std::vector<RiverSketch> rivers;
  std::vector<LakeSketch> lakes;
};

using Sketches = std::vector<std::shared_ptr<const Sketch>>;

}  // namespace esker::drawn
