// The graph that a recipe becomes. Each node is a function of grid and window.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/grid.h"
#include "core/hash.h"
#include "core/progress.h"
#include "core/raster.h"

namespace esker {

namespace ops {
class Bedding;
}

struct Node;
using NodePtr = std::shared_ptr<const Node>;

struct Need {
  const Node* node = nullptr;
  Grid grid;
  std::function<Window(const Window&)> window;  // From the step's window to this input's; the same if empty.
};

// A node's work on one grid.
struct Step {
  std::vector<Need> needs;
  // Gets one view a need, cut to its window. It may write whole vectors past the end of `out`'s rows.
  std::function<void(View out, std::span<const ConstView> inputs)> run;
  Index block_side = 0;  // If it has a wide halo that its needs do not show: the least side that is worth that.
  // A bake that takes one thread and reads no node. It must be made before any `run`.
  std::function<void(const Progress&)> lone_bake;
  // Makes room for the tiles that a window needs, for as long as the result lives.
  std::function<std::shared_ptr<void>(const Window&)> reserve;
};

// A layer, as errors name it.
struct Blame {
  std::string label;
  Location where;
};

struct Node {
  Hash key = 0;  // Of all that its samples depend on, so equal keys mean equal samples.
  // Makes any bake that it needs, but for a `lone_bake`. Whatever it refers to, the node keeps alive.
  std::function<Step(const Node& self, const Grid& grid, const Progress& progress)> on;
  std::shared_ptr<const Blame> blame;    // The layer that it belongs to, if any.
  std::shared_ptr<const Blame> bounded;  // The first layer in it or beneath it that is baked for the world only.
  std::function<NodePtr(const NodePtr& self)>
      error_bound;                              // Makes the node of Surface::error_bound; empty if it is all 0.
  std::shared_ptr<const ops::Bedding> bedding;  // If it is a field of layered rock: that rock, at any height.
};

inline Hash mix_grid(Hash seed, const Grid& grid) {
  const auto& [origin, size] = grid.extent;
  for (const double number : {origin.x, origin.y, size.x, size.y}) seed = mix_number(seed, number);
  if (grid.planet) seed = mix(mix_number(mix_number(seed, grid.planet->equatorial), grid.planet->polar), grid.mercator);
  return mix(seed, grid.columns, grid.rows, grid.wrap);
}

}  // namespace esker
