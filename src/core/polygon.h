// An area with straight edges, such as a building's footprint.
#pragma once

#include <vector>

#include "core/geometry.h"

namespace esker {

// It may have several parts, and holes. No ring repeats its first corner or crosses another, and the inside is on the
// left of each: outer rings run counter-clockwise, and holes clockwise.
struct Polygon {
  std::vector<Vec2> corners;             // Ring after ring.
  std::vector<std::uint32_t> ring_ends;  // In `corners`: one past each ring's last.
  std::vector<std::uint32_t> triangles;  // Three corners each, counter-clockwise. They cover the inside once.

  // Calls visit(from, to) with the corners' numbers.
  void for_each_edge(auto visit) const {
    std::uint32_t first = 0;
    for (const std::uint32_t end : ring_ends) {
      for (std::uint32_t i = first; i < end; ++i) visit(i, i + 1 < end ? i + 1 : first);
      first = end;
    }
  }
};

}  // namespace esker
