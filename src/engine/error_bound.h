// The nodes behind Surface::error_bound. Each runs in the same plan as the values that it reads.
//
// On finer grids, a surface lies no farther from the linear interpolation of a window than the largest, over the
// window's samples, of
//
//   bound + a quarter of the largest second difference along a row, a column or a diagonal
//
// where it is smooth. The creases and faults of a generator with no error bound need half of that second difference.
#pragma once

#include "engine/blend.h"
#include "engine/op_node.h"

namespace esker {

// Level ground if `node`'s bound is 0 everywhere.
NodePtr error_bound_of(const NodePtr& node);

NodePtr error_bound_of_blend(const NodePtr& self, const NodePtr& below, const NodePtr& top, Blend blend,
                             const std::vector<Mask>& masks, float opacity);
NodePtr error_bound_of_footprint(const NodePtr& self);
NodePtr error_bound_of_op(const NodePtr& self, const std::shared_ptr<const BoundOp>& bound, std::size_t output);

// What the rules share.
namespace error_bounds {

// A void's bound is 0, and an overflow stays finite.
inline float tidy(float amount) { return amount > 0 ? std::min(amount, 1e30F) : 0; }

// The larger second difference at a sample.
inline float bend(ConstView z, Index c, Index r) {
  return std::max(tidy(std::abs(z(c - 1, r) + z(c + 1, r) - 2 * z(c, r))),
                  tidy(std::abs(z(c, r - 1) + z(c, r + 1) - 2 * z(c, r))));
}

inline void each_sample(View out, auto value) {
  for (Index r = 0; r < out.height(); ++r) {
    float* row = out.row(r);
    for (Index c = 0; c < out.width(); ++c) row[c] = value(c, r);
  }
}

// A need for the step's window and one sample round it.
inline Need with_rim(const Node* node, const Grid& grid) {
  return {node, grid, [](const Window& window) { return window.grown({1, 1}); }};
}

// `on` asks for its inputs' bounds only once a plan asks for it, so a shared field is visited once.
NodePtr derived_node(const NodePtr& self, std::function<Step(const Grid&, const Progress&)> on);

// Adds a need for the error bound of the node of `need`, which the step keeps alive. Call it once `step.run` is set.
void need_error_bound(Step& step, const NodePtr& node, Need need);

}  // namespace error_bounds
}  // namespace esker
