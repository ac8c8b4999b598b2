// A rectangle at any angle.
#pragma once

#include <array>
#include <span>

#include "core/geometry.h"

namespace esker::city {

struct Rectangle {
  Vec2 center;
  Vec2 axis{1, 0};  // A unit vector. half.x lies along it, and half.y to its left.
  Vec2 half;

  // The smallest with this axis that holds the points.
  static Rectangle around(std::span<const Vec2> points, Vec2 axis) {
    Range ahead;
    Range left;
    for (const Vec2 point : points) {
      ahead.include({dot(axis, point), dot(axis, point)});
      left.include({cross(axis, point), cross(axis, point)});
    }
    return {axis * ahead.middle() + Vec2{-axis.y, axis.x} * left.middle(), axis, {ahead.span() / 2, left.span() / 2}};
  }

  double area() const { return 4 * half.x * half.y; }
  // From -1 to 1 along each side.
  Vec2 at(double ahead, double left) const {
    return center + axis * (half.x * ahead) + Vec2{-axis.y, axis.x} * (half.y * left);
  }
  // Counter-clockwise.
  std::array<Vec2, 4> corners() const { return {at(-1, -1), at(1, -1), at(1, 1), at(-1, 1)}; }
  // Cut across the longer side.
  std::array<Rectangle, 2> halves() const {
    if (half.x >= half.y)
      return {{{at(-0.5, 0), axis, {half.x / 2, half.y}}, {at(0.5, 0), axis, {half.x / 2, half.y}}}};
    return {{{at(0, -0.5), axis, {half.x, half.y / 2}}, {at(0, 0.5), axis, {half.x, half.y / 2}}}};
  }

  // How far a point is beyond each pair of sides: negative between them.
  Vec2 beyond(Vec2 point) const {
    return {std::abs(dot(axis, point - center)) - half.x, std::abs(cross(axis, point - center)) - half.y};
  }
  // 0 inside.
  double distance_to(Vec2 point) const {
    const auto [x, y] = beyond(point);
    return length(Vec2{std::max(x, 0.0), std::max(y, 0.0)});
  }
  // No two of their points are nearer than this.
  double parted_from(const Rectangle& other) const {
    const double cosine = std::abs(dot(axis, other.axis));
    const double sine = std::abs(cross(axis, other.axis));
    const auto gap = [&](const Rectangle& a, const Rectangle& b) {
      const auto [x, y] = a.beyond(b.center);
      return Vec2{std::max(x - b.half.x * cosine - b.half.y * sine, 0.0),
                  std::max(y - b.half.x * sine - b.half.y * cosine, 0.0)};
    };
    const Vec2 mine = gap(*this, other);
    const Vec2 theirs = gap(other, *this);
    return std::sqrt(std::max(dot(mine, mine), dot(theirs, theirs)));
  }
};

}  // namespace esker::city
