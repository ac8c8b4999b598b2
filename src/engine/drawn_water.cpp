#include "engine/drawn_water.h"

#include <fmt/format.h>

#include "engine/layer.h"
#include "engine/water.h"

namespace esker {
namespace {

// Its samples are those of DrawnWater::kDepth.
struct DrawnNode : Node {
  std::shared_ptr<const BoundOp> bound;
  Grid world;
};

bool acts(const Layer& layer) { return layer.enabled && layer.opacity > 0; }
bool gives_water(const OpType& type) { return std::ranges::count(type.outputs, kWater) > 0; }
bool is_drawn(const Layer& layer) { return acts(layer) && draws_water(*layer.type); }
bool finds_water(const Layer& layer) { return acts(layer) && gives_water(*layer.type) && !draws_water(*layer.type); }
bool moves_rivers(const Layer& layer) {
  return acts(layer) && layer.type->hooks.has(Hook::drainage) && !gives_water(*layer.type);
}
bool erodes(const Layer& layer) { return moves_rivers(layer) && layer.type->hooks.has(Hook::bake); }
bool is_path(const Layer& layer) { return acts(layer) && layer.type->hooks.has(Hook::road); }

}  // namespace

bool draws_water(const OpType& type) { return gives_water(type) && type.hooks.has(Hook::footprint); }

std::shared_ptr<const DrawnWater> drawn_water_of(const BoundOp& bound) {
  return std::static_pointer_cast<const DrawnWater>(bound.op->drainage());
}

void check_drawn_layer(const Layer& layer) {
  const char* key = !layer.mask.empty()                      ? "mask"
                    : layer.blend != Blend::replace          ? "blend"
                    : layer.opacity > 0 && layer.opacity < 1 ? "opacity"
                                                             : nullptr;
  if (key == nullptr) return;
  throw InputError(layer.table->place_of(key),
                   fmt::format("{} holds water at a level, so it takes no \"{}\"", layer.blame->label, key),
                   {"remove it, and draw only the part that you want", key});
}

std::vector<std::size_t> with_drawn_water_gathered(std::span<const Layer> stack, std::vector<std::size_t> order) {
  const auto layer = [&](std::size_t i) -> const Layer& { return stack[i]; };
  for (auto first = order.begin(); first != order.end();) {
    const auto end = std::ranges::find_if(first + 1, order.end(), erodes, layer);
    const auto past =
        std::ranges::find_if(std::reverse_iterator(end), std::reverse_iterator(first), is_drawn, layer).base();
    const auto rivers = std::ranges::find_if(first, past, finds_water, layer);
    // A river that is drawn after `rivers` may lie on ground that was added after it too.
    const auto rest = std::stable_partition(rivers, past, [&](std::size_t i) {
      const Layer& own = stack[i];
      return is_drawn(own) || (!own.type->reads_input() && own.mask.empty() && !is_path(own));
    });
    std::stable_partition(first, rest, [&](std::size_t i) { return !is_drawn(stack[i]); });
    first = end;
  }
  return order;
}

WaterTurn water_turn(std::span<const Layer> stack, std::span<const std::size_t> order, std::size_t place) {
  const auto layer = [&](std::size_t i) -> const Layer& { return stack[i]; };
  const std::span<const std::size_t> after = order.subspan(place + 1);
  const bool erosion_follows = std::ranges::any_of(after, erodes, layer);
  if (is_drawn(layer(order[place]))) {
    if (!after.empty() && is_drawn(layer(after[0]))) return WaterTurn::none;
    return erosion_follows ? WaterTurn::guide : WaterTurn::carve;
  }
  if (erosion_follows || !moves_rivers(layer(order[place])) || std::ranges::any_of(after, is_drawn, layer)) {
    return WaterTurn::none;
  }
  // The last of erosion and the landforms that follow it, before any layer that needs the water in its place.
  const auto needs_water = [](const Layer& other) { return finds_water(other) || is_path(other); };
  const auto stop = std::ranges::find_if(after, needs_water, layer);
  if (std::ranges::any_of(after.begin(), stop, moves_rivers, layer)) return WaterTurn::none;
  for (std::size_t k = place + 1; k-- > 0;) {
    if (needs_water(layer(order[k])) || is_drawn(layer(order[k]))) break;
    if (erodes(layer(order[k]))) {
      return std::ranges::any_of(order.first(k), is_drawn, layer) ? WaterTurn::carve : WaterTurn::none;
    }
  }
  return WaterTurn::none;
}

NodePtr drawn_node(const std::shared_ptr<const BoundOp>& bound, const Grid& world) {
  return std::make_shared<const DrawnNode>(DrawnNode{*op_node(bound, DrawnWater::kDepth, world), bound, world});
}

std::optional<DrawnBeneath> DrawnBeneath::of(const Setting& setting) {
  const std::optional<Surface> inland = setting.output_beneath(kDrawnWater);
  if (!inland) return {};
  const auto& node = static_cast<const DrawnNode&>(*inland->node());
  return DrawnBeneath{drawn_water_of(*node.bound), *inland, Surface(op_node(node.bound, DrawnWater::kFlow, node.world)),
                      Surface(op_node(node.bound, DrawnWater::kFloor, node.world))};
}

Surface DrawnBeneath::with_floor(const std::optional<Surface>& mask) const {
  return mask ? Surface(blend_node(mask->node(), floor.node(), Blend::max, {}, 1)) : floor;
}

Surface DrawnBeneath::filled(const Surface& ground) const {
  return Surface(blend_node(ground.node(), depth.node(), Blend::add, {}, 1));
}

}  // namespace esker
