// Soft edges, and the rectangle made of them.
#pragma once

#include "core/maths.h"
#include "ops/shapes/patch.h"

namespace esker::shapes {

// Falls smoothly from 1 to 0 with distance. It is never narrower than a grid can show, and is widened about its middle,
// so a shape keeps its area at any spacing.
struct Edge {
  static constexpr double kNarrowest = 1.5;  // Cells. At this width it is as steep as a cell's share of a sharp edge.

  double middle;
  double width;

  Edge(double full, double none, const Grid& grid)
      : middle((full + none) / 2), width(std::max(none - full, kNarrowest * grid.ground_spacing())) {}

  double start() const { return middle - width / 2; }
  double end() const { return middle + width / 2; }
  double at(double distance) const { return maths::smoothstep((end() - distance) / width); }
  // For a distance from a centre line, with a second edge on the far side: a strip thinner than a cell grows faint.
  double across(double distance) const { return at(distance) - at(distance + 2 * middle); }
};

// How far past its soft edge a shape can show on a grid.
inline double fringe(const Grid& grid) { return Edge::kNarrowest * grid.ground_spacing(); }

// Metres on each side of an outline over which a shape fades.
struct Feather {
  double inward = 0;
  double outward = 0;

  // For an outline `half` metres from the centre, where the shape is always at full strength.
  Edge edge(double half, const Grid& grid) const { return {std::max(half - inward, 0.0), half + outward, grid}; }
};

struct Rectangle {
  Vec2 centre;
  Vec2 half;
  Vec2 axis{1, 0};  // The direction of its own x.

  Vec2 local(Vec2 position) const { return {dot(axis, position - centre), cross(axis, position - centre)}; }

  // Holds all that lies within `margin` of it along its own axes.
  Box bounds(double margin) const {
    const Vec2 grown = half + Vec2{margin, margin};
    const Vec2 lean{std::abs(axis.x), std::abs(axis.y)};
    return Box::around(centre, {dot(lean, grown), dot(Vec2{lean.y, lean.x}, grown)});
  }

  // A function of position. As a product of two strips, it has no crease along the diagonals.
  auto cover(const Feather& feather, const Grid& grid) const {
    return [this, x = feather.edge(half.x, grid), y = feather.edge(half.y, grid)](Vec2 position) {
      const Vec2 own = local(position);
      return x.across(std::abs(own.x)) * y.across(std::abs(own.y));
    };
  }
};

}  // namespace esker::shapes
