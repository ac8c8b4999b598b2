// Finds which of many boxes meet another: a bounding volume hierarchy.
#pragma once

#include "ops/shapes/patch.h"

namespace esker::shapes {

class BoxIndex {
 public:
  BoxIndex() = default;
  // There is at least one box. `period` is the size of a wrapped world, in which each repeats.
  BoxIndex(std::span<const Box> boxes, std::optional<Vec2> period);

  const Box& bounds() const { return tree_[1]; }
  // In rising order.
  std::vector<std::size_t> near(const Box& box) const;
  // The samples of a patch that may lie in `box`.
  Window part_of(const Patch& patch, const Box& box, const Grid& grid) const;

 private:
  bool meets(const Box& a, const Box& b) const;
  void collect(std::size_t node, const Box& box, std::vector<std::size_t>& found) const;

  std::optional<Vec2> period_;
  std::vector<Box> tree_;           // Node n holds 2n and 2n + 1, and the second half are the leaves.
  std::vector<std::size_t> items_;  // Of each leaf.
};

// The place in a Patch::Array of a sample of some part of the patch.
inline Index place_in(const Patch& patch, const Window& part, Index c, Index r) {
  return (part.row - patch.out.window.row + r) * Patch::kSide + part.column - patch.out.window.column + c;
}

inline std::optional<Vec2> period_of(const Setting& setting) {
  return setting.wrap ? std::optional(setting.extent.size) : std::nullopt;
}

}  // namespace esker::shapes
