// The error bounds of blends, masks and footprints.
#include "engine/error_bound.h"

#include "core/maths.h"
#include "core/metric.h"
#include "core/scratch.h"

namespace esker {

using namespace error_bounds;

namespace {

float clamped(float mask) { return std::min(tidy(mask), 1.0F); }

// A layer's weight, and the least and most that it may be on a finer grid.
struct Weights {
  Scratch now;
  Scratch least;
  Scratch most;
};

// Where one mask rises as another falls, their product may peak between two samples.
void allow_for_crossings(View most, std::span<const Mask> masks, std::span<const ConstView> values, float opacity) {
  const Scratch rises(most.window);
  const Scratch falls(most.window);
  const View rise = rises.view();
  const View fall = falls.view();
  for (const Index east : {0, 1}) {
    fill(rise, 0);
    fill(fall, 0);
    for (std::size_t m = 0; m < masks.size(); ++m) {
      const auto change = [east, mask = values[m].crop(most.window), sign = masks[m].inverted ? -1.0F : 1.0F](Index c,
                                                                                                              Index r) {
        return sign * (clamped(mask(c + east, r + 1 - east)) - clamped(mask(c, r)));
      };
      each_sample(rise, [&](Index c, Index r) { return std::max(rise(c, r), change(c, r)); });
      each_sample(fall, [&](Index c, Index r) { return std::max(fall(c, r), -change(c, r)); });
    }
    each_sample(most,
                [&](Index c, Index r) { return std::min(most(c, r) + opacity * rise(c, r) * fall(c, r), opacity); });
  }
}

Weights weights_in(const Window& window, std::span<const Mask> masks, std::span<const ConstView> values,
                   std::span<const ConstView> error_bound, float opacity) {
  Weights weights{Scratch(window), Scratch(window), Scratch(window)};
  for (const auto& [scratch, side] : {std::pair{&weights.now, 0.0F}, {&weights.least, -1.0F}, {&weights.most, 1.0F}}) {
    const View weight = scratch->view();
    fill(weight, opacity);
    for (std::size_t m = 0; m < masks.size(); ++m) {
      const float sign = masks[m].inverted ? -1 : 1;
      const float start = masks[m].inverted ? 1 : 0;
      each_sample(weight,
                  [=, mask = values[m].crop(window), bound = error_bound[m], way = sign * side](Index c, Index r) {
                    return weight(c, r) * (start + sign * clamped(mask(c, r) + way * bound(c, r)));
                  });
    }
  }
  if (masks.size() > 1) allow_for_crossings(weights.most.view(), masks, values, opacity);
  return weights;
}

// A value, and how far it may move either way.
struct Loose {
  float value;
  float bound;
};

// The blend's change to `below`, and the bound of its result.
Loose blended(Blend blend, Loose below, Loose top) {
  const auto higher = [](Loose a, Loose b) {
    const float high = std::max(a.value, b.value);
    return Loose{high - a.value, std::max(tidy(a.value - high + a.bound), tidy(b.value - high + b.bound))};
  };
  switch (blend) {
    case Blend::add:
    case Blend::subtract: return {top.value, below.bound + top.bound};
    case Blend::multiply:
      return {below.value * (top.value - 1),
              std::abs(below.value) * top.bound + (std::abs(top.value) + top.bound) * below.bound};
    case Blend::min: return higher({-below.value, below.bound}, {-top.value, top.bound});
    case Blend::max: return higher(below, top);
    default: return {top.value - below.value, top.bound};
  }
}

// Needs no values, so a stack of plain layers costs next to nothing.
Step weighted_sum_step(Blend blend, float opacity) {
  const float kept = blend == Blend::replace ? 1 - opacity : 1;
  return {.run = [kept, opacity](View out, std::span<const ConstView> inputs) {
    each_sample(out, [=, below = inputs[0], top = inputs[1]](Index c, Index r) {
      return kept * below(c, r) + opacity * top(c, r);
    });
  }};
}

// The inputs are below, top and the masks, then the error bound of each.
void bound_in_blend(View out, std::span<const ConstView> inputs, Blend blend, std::span<const Mask> masks,
                    float opacity) {
  const std::span<const ConstView> bounds = inputs.subspan(2 + masks.size());
  const Weights weights = weights_in(out.window, masks, inputs.subspan(2), bounds.subspan(2), opacity);
  each_sample(out,
              [blend, below = inputs[0], top = inputs[1], below_bound = bounds[0], top_bound = bounds[1],
               now = weights.now.view(), least = weights.least.view(), most = weights.most.view()](Index c, Index r) {
                const Loose full = blended(blend, {below(c, r), below_bound(c, r)}, {top(c, r), top_bound(c, r)});
                const auto at = [&](float weight) {
                  return (1 - weight) * below_bound(c, r) + weight * tidy(full.bound) +
                         tidy(std::abs(full.value * (weight - now(c, r))));
                };
                return tidy(std::max(at(least(c, r)), at(most(c, r))));  // It is convex in the weight.
              });
}

// A footprint narrower than a cell shows as a faint crest, which may be at full strength on a finer grid. A crest is
// known by how sharply it bends for its height; the foot of a wide fade bends too, but has higher ground beside it.
// `stretch` turns second differences along a row and a column into those over the grid's ground_spacing, which is what
// a footprint is smoothed to, even where a planet's cells are narrower.
float hidden_in_crest(ConstView cover, Index c, Index r, Vec2 stretch) {
  constexpr float kBluntest = 0.3F;
  const float here = cover(c, r);
  const float across = (2 * here - (cover(c - 1, r) + cover(c + 1, r))) * float(stretch.x);
  const float down = (2 * here - (cover(c, r - 1) + cover(c, r + 1))) * float(stretch.y);
  const float highest = std::max({here, cover(c - 1, r), cover(c + 1, r), cover(c, r - 1), cover(c, r + 1)});
  return clamped(std::max(across, down) / highest / kBluntest - 1) * std::max(here, 1 - here);
}

std::vector<Vec2> stretches_of_rows(const Grid& grid, const Window& window) {
  constexpr double kMost = 1e6;  // Any more, and the rounding of a float would pass for a crest.
  std::vector<Vec2> stretches(window.height, {1, 1});
  if (!grid.planet) return stretches;
  const Metric metric(grid, window);
  const auto of = [&](double cell) { return std::min(maths::square(grid.ground_spacing() / cell), kMost); };
  for (Index r = 0; r < window.height; ++r) stretches[r] = {of(metric.cell(r).x), of(metric.cell(r).y)};
  return stretches;
}

}  // namespace

NodePtr error_bounds::derived_node(const NodePtr& self, std::function<Step(const Grid&, const Progress&)> on) {
  const auto keeping_self = [self, on = std::move(on)](const Node&, const Grid& grid, const Progress& progress) {
    return on(grid, progress);
  };
  return std::make_shared<const Node>(
      Node{mix_text(self->key, "error_bound"), keeping_self, self->blame, self->bounded});
}

void error_bounds::need_error_bound(Step& step, const NodePtr& node, Need need) {
  NodePtr error_bound = error_bound_of(node);
  need.node = error_bound.get();
  step.needs.push_back(std::move(need));
  step.run = [error_bound = std::move(error_bound), run = std::move(step.run)](
                 View out, std::span<const ConstView> inputs) { run(out, inputs); };
}

NodePtr error_bound_of(const NodePtr& node) { return node->error_bound ? node->error_bound(node) : level_ground(); }

NodePtr error_bound_of_blend(const NodePtr& self, const NodePtr& below, const NodePtr& top, Blend blend,
                             const std::vector<Mask>& masks, float opacity) {
  return derived_node(self, [=](const Grid& grid, const Progress&) {
    const bool adds = blend == Blend::add || blend == Blend::subtract;
    Step step = weighted_sum_step(blend, opacity);
    if (!masks.empty() || !(adds || blend == Blend::replace)) {
      step.needs = {{adds ? level_ground().get() : below.get(), grid}, {top.get(), grid}};
      for (const Mask& mask : masks) step.needs.push_back(with_rim(mask.node.get(), grid));
      step.run = [&masks, blend, opacity](View out, std::span<const ConstView> inputs) {
        bound_in_blend(out, inputs, blend, masks, opacity);
      };
    }
    need_error_bound(step, below, {.grid = grid});
    need_error_bound(step, top, {.grid = grid});
    for (const Mask& mask : masks) need_error_bound(step, mask.node, {.grid = grid});
    return step;
  });
}

NodePtr error_bound_of_footprint(const NodePtr& self) {
  return derived_node(self, [node = self.get()](const Grid& grid, const Progress&) {
    return Step{.needs = {with_rim(node, grid)}, .run = [grid](View out, std::span<const ConstView> inputs) {
                  const std::vector<Vec2> stretches = stretches_of_rows(grid, out.window);
                  each_sample(out, [&, cover = inputs[0].crop(out.window)](Index c, Index r) {
                    return cover(c, r) > 0 ? hidden_in_crest(cover, c, r, stretches[r]) : 0;
                  });
                }};
  });
}

}  // namespace esker
