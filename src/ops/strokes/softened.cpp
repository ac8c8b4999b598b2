#include "ops/strokes/softened.h"

#include <map>

#include "engine/error_bound.h"
#include "ops/registry.h"
#include "ops/strokes/coats.h"

namespace esker::strokes {
namespace {

using shapes::Patch;

// A power of two from a quarter to a half of the radius, so that brushes of like size share a blur.
double deviation_for(double radius, const Setting& setting) {
  int exponent = 0;
  std::frexp(std::min(radius, shapes::scale_of(setting)), &exponent);
  return std::ldexp(0.25, exponent);
}

// The layer `op = "blur"`, over the ground beneath. Its key leaves out the strokes, so an edit keeps what is cached.
NodePtr blurred(double deviation, const Setting& setting, const Grid& world) {
  const OpType& type = *std::ranges::find(ops::registry(), "blur", &OpType::name);
  BoundOp bound{.type = &type, .op = type.create(), .blame = setting.blame(), .bakes = setting.bakes()};
  std::ranges::find(type.parameters, "radius", &Parameter::name)->store(bound.op->members(), {deviation});
  bound.input = setting.surface_beneath().node();
  bound.key = mix_number(mix_text(bound.input->key, "softened"), deviation);
  return op_node(std::make_shared<const BoundOp>(std::move(bound)), 0, world);
}

struct Blurs {
  std::shared_ptr<const Brushwork> brushwork;
  std::vector<NodePtr> levels;
  std::vector<std::size_t> level_of;  // For each stroke.

  // Mixes `nodes`, which are the levels or their error bounds.
  Step step(std::vector<NodePtr> nodes, const Grid& grid, float bare) const {
    Step mixing;
    for (std::size_t level = 0; level < nodes.size(); ++level) {
      mixing.needs.push_back({nodes[level].get(), grid, [this, level, grid](const Window& window) {
                                const auto uses = [&](std::size_t stroke) { return level_of[stroke] == level; };
                                return std::ranges::any_of(brushwork->touching(grid, window), uses) ? window : Window{};
                              }});
    }
    mixing.run = [this, grid, bare, nodes = std::move(nodes)](View out, std::span<const ConstView> inputs) {
      mix_into({grid, out}, inputs, bare);
    };
    return mixing;
  }

  void mix_into(const Block& block, std::span<const ConstView> inputs, float bare) const {
    Coats coats;
    brushwork->paint(
        block, bare, [&] { coats.clear(); },
        [&](const Mark& mark) {
          const ConstView level = inputs[level_of[mark.stroke]];
          if (level.window.empty()) return;  // The stroke is near the block, but has no weight in it.
          coats.lay(mark, [own = level.crop(mark.patch)](Index i) { return own(i % Patch::kSide, i / Patch::kSide); });
        },
        [&](const Patch& patch) { patch.each_sample([&](Index i, float& out) { out = coats.colour(i, bare); }); });
  }
};

}  // namespace

Surface softened(std::span<const Stroke> strokes, const std::shared_ptr<const Brushwork>& brushwork,
                 const Setting& setting) {
  const Grid world{setting.extent, 257, 257, setting.wrap, setting.planet};
  const auto blurs = std::make_shared<Blurs>(Blurs{brushwork});
  std::map<double, std::size_t> levels;
  for (const Stroke& stroke : strokes) {
    const auto [level, is_new] = levels.emplace(deviation_for(stroke.radius, setting), levels.size());
    if (is_new) blurs->levels.push_back(blurred(level->first, setting, world));
    blurs->level_of.push_back(level->second);
  }
  const auto on = [blurs](const Node&, const Grid& grid, const Progress&) {
    return blurs->step(blurs->levels, grid, kVoid);
  };
  const auto error_bound = [blurs](const NodePtr& self) {
    return error_bounds::derived_node(self, [blurs](const Grid& grid, const Progress&) {
      std::vector<NodePtr> bounds(blurs->levels.size());
      std::ranges::transform(blurs->levels, bounds.begin(), error_bound_of);
      return blurs->step(std::move(bounds), grid, 0);
    });
  };
  return Surface(std::make_shared<const Node>(Node{mix_text(setting.key(), "softened"), on, setting.blame(),
                                                   setting.surface_beneath().node()->bounded, error_bound}));
}

}  // namespace esker::strokes
