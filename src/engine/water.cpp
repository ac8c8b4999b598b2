#include "engine/water.h"

#include "engine/drawn_water.h"
#include "engine/error_bound.h"
#include "engine/lakes.h"
#include "engine/relief.h"

namespace esker {
namespace {

// The water's surface stays where it was, so ground that rises displaces it. A lake deepens over ground that sinks. A
// river has no rim to hold it up, so past twice its depth it follows the ground down.
float depth_after(float depth, bool still, float rise) {
  if (!(depth > 0) || std::isnan(rise)) return 0;
  return std::clamp(depth - rise, 0.0F, still ? HUGE_VALF : 2 * depth);
}

}  // namespace

NodePtr water_node(const std::shared_ptr<const BoundOp>& bound, std::vector<Mask> masks, float opacity,
                   const NodePtr& ground, const World& world) {
  const NodePtr carved = op_node(bound, 0, world.grid);
  NodePtr depth = op_node(bound, 1, world.grid);
  if (ground->key == carved->key && !draws_water(*bound->type)) return depth;
  const NodePtr still = op_node(bound, 2, world.grid);
  const NodePtr cover = opacity > 0 ? mask_node(std::move(masks)) : level_ground();
  const auto sea = float(world.sea_level.value_or(-HUGE_VAL));

  Node node{.key = mix(mix_text(depth->key, "settled"), ground->key, cover->key),
            .blame = bound->blame,
            .bounded = depth->bounded ? depth->bounded : ground->bounded};
  node.on = [=, whole = world.grid](const Node& self, const Grid& grid, const Progress& progress) {
    // A world that is lowered as a whole takes its water down with it.
    const Bake sunk = bound->bakes->get(self.key, [&] {
      return std::vector{Raster(1, 1, -std::min(common_rise(carved, ground, whole, progress), 0.0F))};
    });
    Step step;
    for (const NodePtr* need : {&depth, &still, &carved, &ground, &cover}) step.needs.push_back({need->get(), grid});
    step.run = [sea, sunk = (*sunk)[0](0, 0)](View out, std::span<const ConstView> in) {
      error_bounds::each_sample(out, [&](Index c, Index r) {
        const float now = in[3](c, r);
        // A share of the depth would tilt the surface.
        const float given = in[4](c, r) >= 0.5F ? in[0](c, r) : 0;
        const float inland = depth_after(given, in[1](c, r) > 0, now - in[2](c, r) + sunk);
        return sea - now > inland ? sea - now : inland;
      });
    };
    return step;
  };
  node.error_bound = [depth, ground](const NodePtr&) {
    return blend_node(error_bound_of(depth), error_bound_of(ground), Blend::add, {}, 1);
  };
  return std::make_shared<const Node>(std::move(node));
}

NodePtr joined_water_node(const NodePtr& drawn, const NodePtr& found, const NodePtr& found_still) {
  Node node{.key = mix(mix_text(drawn->key, "joined"), found->key, found_still->key),
            .blame = drawn->blame,
            .bounded = found->bounded ? found->bounded : drawn->bounded};
  node.on = [=](const Node&, const Grid& grid, const Progress&) {
    return Step{.needs = {{drawn.get(), grid}, {found.get(), grid}, {found_still.get(), grid}},
                .run = [](View out, std::span<const ConstView> in) {
                  error_bounds::each_sample(out, [&](Index c, Index r) {
                    return in[0](c, r) > 0 && !(in[2](c, r) > 0) ? in[0](c, r) : std::max(in[0](c, r), in[1](c, r));
                  });
                }};
  };
  node.error_bound = [drawn, found](const NodePtr&) {
    return blend_node(error_bound_of(drawn), error_bound_of(found), Blend::max, {}, 1);
  };
  return std::make_shared<const Node>(std::move(node));
}

NodePtr water_level_node(const NodePtr& depth, const NodePtr& ground, const NodePtr& still,
                         std::optional<double> sea_level) {
  // A sum of floats may miss the sea's own level by a little.
  const auto sea = float(sea_level.value_or(-HUGE_VAL)) + kLevelWithin;
  Node node{.key = mix_number(mix(mix_text(depth->key, "level"), ground->key, still ? still->key : 0), sea),
            .blame = depth->blame,
            .bounded = depth->bounded ? depth->bounded : ground->bounded};
  node.on = [=](const Node&, const Grid& grid, const Progress&) {
    Step step{.needs = {{depth.get(), grid}, {ground.get(), grid}}};
    if (still) step.needs.push_back({still.get(), grid});
    step.run = [sea](View out, std::span<const ConstView> in) {
      error_bounds::each_sample(out, [&](Index c, Index r) {
        const float level = in[1](c, r) + in[0](c, r);
        return in[0](c, r) > 0 && level > sea && (in.size() == 2 || in[2](c, r) > 0) ? level : kVoid;
      });
    };
    return step;
  };
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace esker
