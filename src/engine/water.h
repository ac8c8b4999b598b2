// The field `water`, which follows what becomes of the ground after the layer that gives it.
#pragma once

#include "engine/blend.h"
#include "engine/op_node.h"
#include "engine/recipe.h"

namespace esker {

inline constexpr std::string_view kWater = "water";

// `bound`'s only output is kWater. After it comes one that has no name: 1 where the water is still, and 0 elsewhere.
// `masks` are its layer's, and `ground` is the terrain that the water now lies on.
NodePtr water_node(const std::shared_ptr<const BoundOp>& bound, std::vector<Mask> masks, float opacity,
                   const NodePtr& ground, const World& world);

// Drawn water, with found water beside it. Where both lie, the second shows only if it is still, and deeper.
NodePtr joined_water_node(const NodePtr& drawn, const NodePtr& found, const NodePtr& found_still);

// The height of the water's surface, and a void where the ground is dry or under the sea. If `still` is not null, it
// is a void where that is 0 too.
NodePtr water_level_node(const NodePtr& depth, const NodePtr& ground, const NodePtr& still,
                         std::optional<double> sea_level);

}  // namespace esker
