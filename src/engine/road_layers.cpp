#include "engine/road_layers.h"

#include <map>
#include <numeric>

#include "engine/buildings.h"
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

// `now`, less the change from `before` to `after`.
NodePtr undone_node(const NodePtr& now, const NodePtr& before, const NodePtr& after) {
  if (now->key == after->key) return before;
  return blend_node(now, blend_node(after, before, Blend::subtract, {}, 1), Blend::subtract, {}, 1);
}

bool is_engineered(const Roads& roads, std::size_t layer) {
  const auto first = std::ranges::lower_bound(roads.layers, layer);
  return first != roads.layers.end() && *first == layer && roads.each[first - roads.layers.begin()].engineered;
}

}  // namespace

bool may_lay_roads(const Layer& layer) {
  const bool on_ground = layer.blend == Blend::replace || layer.blend == Blend::min || layer.blend == Blend::max;
  return layer.type->hooks.has(Hook::road) && layer.enabled && layer.opacity > 0 && on_ground;
}

bool is_pad(const Layer& layer) {
  return layer.type->name == "flatten" && layer.enabled && layer.opacity > 0 && layer.blend == Blend::replace;
}

void add_roads(Roads& roads, std::span<const Layer> stack, std::size_t index, const Recipe& recipe,
               const Progress& progress) {
  const Layer& layer = stack[index];
  if (!may_lay_roads(layer)) return;
  const Instance instance = instantiate(layer, recipe);
  std::vector<Road> own;
  instance.op->add_roads(LayerSetting(layer, recipe, nullptr, progress), own);
  for (Road& road : own) {
    road.label += layer.blame->label;
    if (lays_streets(*layer.table)) road.town = layer.name.empty() ? layer.blame->label : layer.name;
    road.masked = !layer.mask.empty();
    roads.key = mix(roads.key, instance.key, road.masked);
  }
  const auto place = std::ranges::lower_bound(roads.layers, index) - roads.layers.begin();
  roads.layers.insert(roads.layers.begin() + place, own.size(), index);
  roads.each.insert(roads.each.begin() + place, own.begin(), own.end());
  if (!own.empty()) roads.distinct_layers.insert(std::ranges::lower_bound(roads.distinct_layers, index), index);
}

std::vector<std::size_t> laying_order(std::span<const Layer> stack, const Roads& roads,
                                      const std::set<std::size_t>& unsited) {
  std::vector<std::size_t> order(stack.size());
  std::iota(order.begin(), order.end(), 0);
  const auto will_be_road = [&](std::size_t i) { return unsited.contains(i) && may_lay_roads(stack[i]); };
  const auto is_road = [&](std::size_t i) { return std::ranges::binary_search(roads.layers, i) || will_be_road(i); };
  if (std::ranges::none_of(order, is_road)) return order;
  // The first layer lies on no land, and those after it may measure its relief.
  const auto second = std::ranges::find_if(order, [&](std::size_t i) { return stack[i].enabled; }) + 1;
  const auto wait = [&](auto from, auto is_awaited) {
    const auto past = std::find_if(order.rbegin(), order.rend(), is_awaited).base();
    std::stable_partition(std::min(from, past), past, std::not_fn(is_road));
  };
  wait(second,
       [&](std::size_t i) { return stack[i].enabled && std::ranges::count(stack[i].type->outputs, kWater) > 0; });
  wait(std::find_if(second, order.end(), [&](std::size_t i) { return will_be_road(i) || is_engineered(roads, i); }),
       [&](std::size_t i) { return is_pad(stack[i]); });
  return order;
}

NodePtr drained_ground(const Roads& roads, std::span<const std::size_t> order, std::span<const NodePtr> grounds) {
  NodePtr ground = grounds.back();
  for (std::size_t depth = grounds.size() - 1; depth > 0; --depth) {
    const std::size_t after = depth;
    while (depth > 1 && is_engineered(roads, order[depth - 1])) --depth;
    if (depth < after) ground = undone_node(ground, grounds[depth], grounds[after]);
  }
  return ground;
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
