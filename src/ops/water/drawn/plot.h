// The plane in which a group of rivers and lakes is designed: the world's own, or one that touches a planet.
#pragma once

#include "ops/shapes/patch.h"

namespace esker::drawn {

using shapes::Box;

inline Box box_about(Vec2 point, double reach) { return Box::around(point, {reach, reach}); }
inline Vec2 left_of(Vec2 way) { return {-way.y, way.x}; }
inline Vec2 unit_of(Vec2 way) { return way * (1 / std::max(length(way), 1e-12)); }
// The share of the way from `from` to `to` that is nearest to a point.
inline double share_along(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 leg = to - from;
  return std::clamp(dot(point - from, leg) / std::max(dot(leg, leg), 1e-24), 0.0, 1.0);
}
// Smooth noise along a line, from -1 to 1, with about one swing in two units.
double sway(Hash seed, double along);

// A few samples that lie together.
struct Spots {
  static constexpr Index kSide = 8;

  std::size_t count = 0;
  std::array<Vec2, kSide * kSide> at;
  std::array<Index, kSide * kSide> sample{};  // Row by row in the block.
  Box box;
};

class Plot {
 public:
  Plot(const std::optional<Ellipsoid>& planet, std::optional<Vec2> period, Vec2 middle);

  const std::optional<shapes::TangentPlane>& plane() const { return plane_; }
  const std::optional<Vec2>& period() const { return period_; }
  Vec2 local(Vec2 place) const { return plane_ ? plane_->local(datum_.point(place)) : place; }
  // Longitudes are within half a turn of the middle's.
  Vec2 place(Vec2 local) const;
  // The whole periods that bring a point nearest to the middle.
  Vec2 shift_of(Vec2 local) const;

  // Visits those of a patch's samples that may lie in `bounds`, once for each period of a wrapped world. It skips those
  // in a box for which `matters` is false.
  void each_spots(const shapes::Patch& patch, const Window& block, const Box& bounds,
                  const std::function<bool(const Box&)>& matters, const std::function<void(const Spots&)>& visit) const;

 private:
  shapes::Datum datum_;
  std::optional<shapes::TangentPlane> plane_;
  std::optional<Vec2> period_;
  Vec2 middle_;
};

}  // namespace esker::drawn
