// The rivers that a layer has made, and whether they still fit the ground when a later layer asks for them.
#pragma once

#include "engine/node.h"
#include "engine/op.h"
#include "engine/recipe.h"

namespace esker {

struct BoundOp;

struct Eroded {
  std::shared_ptr<const hydrology::Drainage> drainage;  // Null if there are none.
  NodePtr ground;                                       // That they were made for.
  std::shared_ptr<const BoundOp> drawn;  // The last layer of drawn water, which holds all of it; or null.

  // Null if much of `now` lies well above or below that ground. An endless world or a planet cannot trace its water
  // anew, so there it throws instead, if the rivers are `needed`.
  std::shared_ptr<const hydrology::Drainage> on(const NodePtr& now, const World& world, bool needed,
                                                const Progress& progress) const;
};

}  // namespace esker
