#include "engine/blend.h"

#include "core/dispatch.h"
#include "engine/error_bound.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/blend.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace esker::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Comparisons stand in for Min and Max, which treat NaN and -0 differently from one target to the next.
template <class V>
HWY_INLINE V blended(Blend blend, V below, V top) {
  switch (blend) {
    case Blend::add: return below + top;
    case Blend::subtract: return below - top;
    case Blend::multiply: return below * top;
    case Blend::min: return hn::IfThenElse(top < below, top, below);
    case Blend::max: return hn::IfThenElse(top > below, top, below);
    default: return top;
  }
}

// `inputs` are below, top, then the masks.
void blend_kernel(View out, std::span<const ConstView> inputs, Blend blend, std::span<const Mask> masks,
                  float opacity) {
  const hn::ScalableTag<float> d;
  const auto zero = hn::Zero(d);
  const auto one = hn::Set(d, 1);
  const bool full = masks.empty() && opacity == 1;
  for (Index r = 0; r < out.height(); ++r) {
    const float* below_row = inputs[0].row(r);
    const float* top_row = inputs[1].row(r);
    float* out_row = out.row(r);
    for (Index c = 0; c < out.width(); c += Index(hn::Lanes(d))) {
      const auto below = hn::LoadU(d, below_row + c);
      auto result = blended(blend, below, hn::LoadU(d, top_row + c));
      if (!full) {
        auto weight = hn::Set(d, opacity);
        for (std::size_t m = 0; m < masks.size(); ++m) {
          auto mask = hn::LoadU(d, inputs[2 + m].row(r) + c);
          mask = hn::IfThenElse(mask > one, one, hn::IfThenElseZero(mask > zero, mask));
          weight = weight * (masks[m].inverted ? one - mask : mask);
        }
        result = hn::IfThenElse(weight == one, result, below + (result - below) * weight);
        result = hn::IfThenElse(weight == zero, below, result);
      }
      hn::StoreU(result, d, out_row + c);
    }
  }
}

}  // namespace esker::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esker {

namespace {

NodePtr uniform_node(float value) {
  const auto on = [value](const Node&, const Grid&, const Progress&) {
    return Step{.run = [value](View out, std::span<const ConstView>) { fill(out, value); }};
  };
  return std::make_shared<const Node>(Node{mix_number(0, value), on});
}

}  // namespace

NodePtr level_ground() {
  static const NodePtr node = uniform_node(0);
  return node;
}

NodePtr mask_node(std::vector<Mask> masks) {
  return blend_node(level_ground(), uniform_node(1), Blend::replace, std::move(masks), 1);
}

NodePtr blend_node(NodePtr below, NodePtr top, Blend blend, std::vector<Mask> masks, float opacity) {
  if (opacity == 0) return below;
  const bool covers = blend == Blend::replace || (blend == Blend::add && below == level_ground());
  if (covers && masks.empty() && opacity == 1) return top;

  Node node{.key = mix_number(mix(mix_text(below->key, "blend"), top->key, int(blend)), opacity),
            .blame = top->blame,
            .bounded = below->bounded ? below->bounded : top->bounded};
  for (const Mask& mask : masks) {
    node.key = mix(node.key, mask.node->key, mask.inverted);
    if (!node.bounded) node.bounded = mask.node->bounded;
  }
  node.error_bound = [=](const NodePtr& self) { return error_bound_of_blend(self, below, top, blend, masks, opacity); };
  node.on = [below = std::move(below), top = std::move(top), masks = std::move(masks), blend, opacity](
                const Node&, const Grid& grid, const Progress&) {
    Step step{.needs = {{below.get(), grid}, {top.get(), grid}}};
    for (const Mask& mask : masks) step.needs.push_back({mask.node.get(), grid});
    step.run = [&masks, blend, opacity](View out, std::span<const ConstView> inputs) {
      ESKER_DISPATCH(blend_kernel)(out, inputs, blend, masks, opacity);
    };
    return step;
  };
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace esker
#endif
