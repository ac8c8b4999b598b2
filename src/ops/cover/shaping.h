// Small curves that craters, dunes and snow are shaped with.
#pragma once

#include "core/hash.h"
#include "core/maths.h"

namespace esker::ops::cover {

// 0 at `from` and 1 at `to`, which may be the lower, and level at both.
inline double ramp(double x, double from, double to) { return maths::smoothstep((x - from) * (1 / (to - from))); }

// The lower of the two, but rounded where they are within `width` of each other.
inline double smooth_min(double a, double b, double width) {
  const double within = width - std::abs(a - b);
  return std::min(a, b) - (within > 0 ? within * within / (4 * width) : 0);
}
inline double smooth_max(double a, double b, double width) { return -smooth_min(-a, -b, width); }

// The product of two complex numbers: `a`, turned by the angle of `b`.
inline Vec2 turned_by(Vec2 a, Vec2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

// maths::direction to about 1e-4, in a quarter of its time. For up to 2^51 turns.
inline Vec2 rough_direction(double turns) {
  constexpr double kRounder = 0x1.8p52;
  const double half = maths::kPi * (turns - ((turns + kRounder) - kRounder));
  const double s = half * half;
  const Vec2 root{1 + s * (-0.4999356 + s * (0.04150707 - s * 0.00127575)),
                  half * (1 + s * (-0.1666568 + s * (0.00831238 - s * 0.00018492)))};
  return turned_by(root, root);
}

// A site's random numbers, one after another. Compilers order two draws in one expression differently, unless they
// are in braces.
class Draws {
 public:
  explicit Draws(Hash id) : state_(id) {}
  double between(double low, double high) { return maths::lerp(low, high, unit(next())); }
  double within(double most) { return between(-most, most); }
  Hash next() { return scramble(state_ += 0x9E3779B97F4A7C15); }

 private:
  Hash state_;
};

// Calls visit(piece) for windows that hold each sample once, and are small enough for their work to stay in the cache.
void each_piece(const Window& window, auto visit) {
  constexpr Index kSide = 64;
  for (Index row = window.row; row < window.end_row(); row += kSide) {
    for (Index column = window.column; column < window.end_column(); column += kSide) {
      visit(overlap(window, {column, row, kSide, kSide}));
    }
  }
}

}  // namespace esker::ops::cover
