// A polygon on a flat world, or one whose sides are great circles on a planet.
#pragma once

#include "ops/shapes/edge.h"
#include "ops/shapes/polyline.h"

namespace esker::shapes {

class Polygon {
 public:
  Polygon() = default;
  // Fails at "points". `feather` is in metres; if it is not given, it is the depth.
  Polygon(std::vector<Vec2> corners, std::optional<double> feather, const Setting& setting);

  // On a planet, a tangent plane in its middle.
  const std::optional<TangentPlane>& plane() const { return plane_; }
  // The same polygon in that plane, as one of a flat world.
  Polygon unrolled() const;
  // In that plane.
  const Box& bounds() const { return plane_ ? unrolled_.bounds() : border_.bounds(); }
  // The radius of the largest circle inside, or a little less.
  double depth() const { return depth_; }
  // Its sides, in segments that keep close to the ground.
  const Polyline& border() const { return border_; }
  bool anticlockwise() const;

  // Raises each sample to the share of it that the polygon covers.
  void cover(const Patch& patch, const Feather& feather, const Grid& grid) const;

 private:
  Datum datum_;
  std::optional<TangentPlane> plane_;
  Polyline border_;
  Polyline unrolled_;
  Polyline straight_;  // Its corners where its sides are straight: on a planet, in the gnomonic projection.
  double depth_ = 0;
};

}  // namespace esker::shapes
