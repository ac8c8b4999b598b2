// The part of Assembly that lays drawn water, and joins it to the water that layers find.
#include "engine/assembly.h"
#include "engine/drawn_water.h"
#include "engine/water.h"

namespace esker {
namespace {

bool gives_water(const Layer& layer) { return std::ranges::count(layer.type->outputs, kWater) > 0; }

}  // namespace

NodePtr Assembly::water_field(const std::string& name, const Asker& asker) {
  const NodePtr& ground = ground_[asker.depth];
  const Eroded& eroded = eroded_[asker.depth];
  NodePtr drawn = eroded.drawn ? water_node(eroded.drawn, {}, 1, ground, recipe_.world) : nullptr;
  for (std::size_t depth = asker.depth; depth-- > 0;) {
    const Layer& layer = layers_[order_[depth]];
    const std::shared_ptr<const BoundOp>& bound = ops_[order_[depth]];
    if (!bound || !gives_water(layer) || (name != kWater && name != layer.name + "." + std::string(kWater))) continue;
    if (draws_water(*layer.type)) {
      if (name != kWater) return drawn;
      continue;
    }
    NodePtr found = water_node(bound, masks_of(layer.mask, *layer.table, {depth, asker.progress}), layer.opacity,
                               ground, recipe_.world);
    return drawn ? joined_water_node(drawn, found, op_node(bound, 2, recipe_.world.grid)) : found;
  }
  if (name != kWater) return nullptr;
  if (!drawn || !eroded.drainage) return drawn;
  // A drawn river may end in one of erosion's lakes.
  const NodePtr lakes = built_in_field(kWater, "", {}, asker);
  return joined_water_node(drawn, lakes, lakes);
}

NodePtr Assembly::still_field(const Asker& asker) {
  const Eroded& eroded = eroded_[asker.depth];
  NodePtr found;
  for (std::size_t depth = 0; depth < asker.depth; ++depth) {
    const Layer& layer = layers_[order_[depth]];
    const std::shared_ptr<const BoundOp>& bound = ops_[order_[depth]];
    if (bound && gives_water(layer) && !draws_water(*layer.type)) found = op_node(bound, 2, recipe_.world.grid);
  }
  if (!eroded.drawn) return found;
  if (!found && eroded.drainage) found = built_in_field(kWater, "", {}, asker);
  NodePtr drawn = op_node(eroded.drawn, DrawnWater::kStill, recipe_.world.grid);
  return found ? blend_node(drawn, found, Blend::max, {}, 1) : drawn;
}

NodePtr Assembly::drawn_field(const Layer& layer, const Asker& asker) {
  const std::shared_ptr<const BoundOp>& bound = eroded_[asker.depth].drawn;
  Footprint cover = bound ? drawn_water_of(*bound)->cover(*layer.blame) : Footprint();
  return cover ? footprint_node(std::move(cover), mix_text(bound->key, layer.name)) : nullptr;
}

void Assembly::carve_drawn_water(std::size_t place, Pile& pile, const Progress& progress) {
  const WaterTurn turn = water_turn(layers_, order_, place);
  if (turn == WaterTurn::none) return;
  if (!draws_water(*layers_[order_[place]].type)) {
    const auto last = std::ranges::find(layers_, pile.eroded.drawn->blame, &Layer::blame);
    pile.eroded.drawn = bind(*last, pile, {place, progress});
  }
  const std::shared_ptr<const BoundOp> bound = pile.eroded.drawn;
  const Grid& world = recipe_.world.grid;
  pile.top = op_node(bound, DrawnWater::kGround, world);
  if (turn == WaterTurn::guide)
    pile.top = blend_node(pile.top, op_node(bound, DrawnWater::kDepth, world), Blend::add, {}, 1);
  if (const auto water = drawn_water_of(*bound); water->has_network()) pile.eroded = {water, pile.top, bound};
}

}  // namespace esker
