#include "engine/road_layers.h"

#include <map>
#include <numeric>

#include "engine/error_bound.h"
#include "engine/relief.h"
#include "engine/water.h"

namespace esker {
namespace {

// The result of the op's `regrade` hook: `below` with the layer on it at full strength.
NodePtr regraded_node(const std::shared_ptr<const BoundOp>& bound, const NodePtr& below, const NodePtr& top,
                      const NodePtr& footprint) {
  const NodePtr blended = blend_node(below, top, Blend::replace, {{footprint}}, 1);
  const auto on = [=](const Node&, const Grid& grid, const Progress&) {
    // The op is made ready through `blended`, after the roads beneath it.
    return Step{.needs = {{below.get(), grid}, {blended.get(), grid}, {footprint.get(), grid}},
                .run = [op = bound->op.get(), grid](View out, std::span<const ConstView> inputs) {
                  op->regrade({grid, out, inputs[0], inputs.subspan(1)});
                }};
  };
  const auto error_bound = [blended](const NodePtr&) { return error_bound_of(blended); };
  return std::make_shared<const Node>(
      Node{mix_text(blended->key, "regraded"), on, bound->blame, blended->bounded, error_bound});
}

}  // namespace

Roads roads_of(std::span<const Layer> stack, const Recipe& recipe, const Progress& progress) {
  Roads roads;
  for (std::size_t i = 0; i < stack.size(); ++i) {
    const Layer& layer = stack[i];
    const bool on_ground = layer.blend == Blend::replace || layer.blend == Blend::min || layer.blend == Blend::max;
    if (!layer.type->hooks.has(Hook::road) || !layer.enabled || layer.opacity == 0 || !on_ground) continue;
    const Instance instance = instantiate(layer, recipe);
    instance.op->add_roads(LayerSetting(layer, recipe, nullptr, progress), roads.each);
    for (Road& road : std::span(roads.each).subspan(roads.layers.size())) {
      road.label += layer.blame->label;
      road.masked = !layer.mask.empty();
      roads.key = mix(roads.key, instance.key, road.masked);
      roads.layers.push_back(i);
    }
    if (!roads.layers.empty() && roads.layers.back() == i) roads.distinct_layers.push_back(i);
  }
  return roads;
}

std::vector<std::size_t> laying_order(std::span<const Layer> stack, const Roads& roads) {
  std::vector<std::size_t> order(stack.size());
  std::iota(order.begin(), order.end(), 0);
  if (roads.layers.empty()) return order;
  const auto gives_water = [&](std::size_t i) {
    return stack[i].enabled && std::ranges::count(stack[i].type->outputs, kWater) > 0;
  };
  const auto past_water = std::find_if(order.rbegin(), order.rend(), gives_water).base();
  // The first layer lies on no land, and those after it may measure its relief.
  const auto second = std::ranges::find_if(order, [&](std::size_t i) { return stack[i].enabled; }) + 1;
  std::stable_partition(std::min(second, past_water), past_water,
                        [&](std::size_t i) { return !std::ranges::binary_search(roads.layers, i); });
  return order;
}

Roads lifted(Roads roads, std::span<const std::size_t> order, std::span<const NodePtr> grounds, const Grid& world,
             const Progress& progress) {
  const std::size_t water = grounds.size() - 2;
  std::map<std::size_t, double> lifts;  // By depth.
  for (std::size_t i = 0; i < roads.each.size(); ++i) {
    Road& road = roads.each[i];
    const auto laid = order.first(water);
    const auto depth = std::size_t(std::ranges::lower_bound(laid, roads.layers[i]) - laid.begin());
    if (road.pins.empty() || depth == water || laid[depth] == roads.layers[i]) continue;
    if (!lifts.contains(depth)) lifts[depth] = common_rise(grounds[depth], grounds[water], world, progress);
    const double lift = lifts[depth];
    for (Road::Pin& pin : road.pins) pin.height += lift;
    roads.key = mix_number(roads.key, lift);
  }
  return roads;
}

Index halo_of(std::span<const std::shared_ptr<const BoundOp>> ops, const Grid& grid) {
  double metres = 0;
  for (const std::shared_ptr<const BoundOp>& bound : ops) {
    const Reach reach = bound->op->reach(grid);
    if (reach.kind != Reach::Kind::local) continue;
    const Grid own = reach.grid.value_or(grid);
    const Halo halo = bound->op->reach(own).halo;
    metres += double(std::max(halo.columns, halo.rows)) * own.coarsest_spacing();
  }
  return Index(std::min(metres / grid.coarsest_spacing(), 1e9));
}

// Whether the road has banks of its own is known only once it is designed. If it has none, its footprint is one more
// mask, which rounds differently from a second blend.
NodePtr road_node(const std::shared_ptr<const BoundOp>& bound, const Layer& layer, const NodePtr& below,
                  const NodePtr& top, const NodePtr& footprint, std::vector<Mask> masks) {
  const NodePtr regraded = regraded_node(bound, below, top, footprint);
  NodePtr banked = blend_node(below, regraded, layer.blend, masks, layer.opacity);
  if (banked == regraded) return banked;
  masks.push_back({footprint});
  const NodePtr plain = blend_node(below, top, layer.blend, std::move(masks), layer.opacity);
  const auto on = [=](const Node&, const Grid& grid, const Progress&) {
    return Step{.needs = {{banked.get(), grid}, {plain.get(), grid}},
                .run = [op = bound->op.get()](View out, std::span<const ConstView> inputs) {
                  copy(inputs[op->regrades() ? 0 : 1], out);
                }};
  };
  const auto error_bound = [plain](const NodePtr&) { return error_bound_of(plain); };
  return std::make_shared<const Node>(
      Node{mix(banked->key, plain->key), on, bound->blame, plain->bounded, error_bound});
}

}  // namespace esker
