// How a stack's roads are found, ordered and laid.
#pragma once

#include <set>

#include "engine/layer.h"
#include "engine/op_node.h"
#include "engine/road.h"

namespace esker {

// Whether a layer may lay roads on the ground. One that is added to it, or that serves only as a mask, does not.
bool may_lay_roads(const Layer& layer);
bool is_pad(const Layer& layer);

// Puts the roads of the layer at `index`, if it has any, in their place among `roads`.
void add_roads(Roads& roads, std::span<const Layer> stack, std::size_t index, const Recipe& recipe,
               const Progress& progress);

// The indices of the layers, as they are laid. Water passes under roads, so roads wait for the last layer that gives
// it; engineered ones wait for the last pad too. The roads of `unsited` layers are not yet among `roads`, and count as
// engineered.
std::vector<std::size_t> laying_order(std::span<const Layer> stack, const Roads& roads,
                                      const std::set<std::size_t>& unsited);

// The last of `grounds` as water finds it: without the earthworks of engineered roads. `grounds` are the terrain after
// no layer, one layer, and so on, in `order`.
NodePtr drained_ground(const Roads& roads, std::span<const std::size_t> order, std::span<const NodePtr> grounds);

// Raises the pins of roads that have waited by as much as the layers that overtook them raised all the land. `grounds`
// are the terrain after no layer, one layer, and so on to the one that they waited for.
Roads lifted(Roads roads, std::span<const std::size_t> order, std::span<const NodePtr> grounds, const Grid& world,
             const Progress& progress);

// See Subgrade::halo.
Index halo_of(std::span<const std::shared_ptr<const BoundOp>> ops, const Grid& grid);

// `below` with a road laid on it, banks and all. `top` is the result of the layer's op.
NodePtr road_node(const std::shared_ptr<const BoundOp>& bound, const Layer& layer, const NodePtr& below,
                  const NodePtr& top, const NodePtr& footprint, std::vector<Mask> masks);

}  // namespace esker
