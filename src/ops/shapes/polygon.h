// A polygon, with any holes, on a flat world; or one whose sides are great circles on a planet.
#pragma once

#include "ops/shapes/edge.h"
#include "ops/shapes/polyline.h"

namespace esker::shapes {

class Polygon {
 public:
  Polygon() = default;
  // Fails at "points". `feather` is in metres; if it is not given, it is the depth. A place is inside if an odd number
  // of rings hold it.
  Polygon(const std::vector<std::vector<Vec2>>& rings, std::optional<double> feather, const Setting& setting);

  // On a planet, a tangent plane in its middle.
  const std::optional<TangentPlane>& plane() const { return plane_; }
  // The same polygon in that plane, as one of a flat world.
  Polygon unrolled() const;
  // In that plane.
  const Box& bounds() const { return bounds_; }
  // The radius of the largest circle inside, or a little less.
  double depth() const { return depth_; }
  // Its sides, in segments that keep close to the ground.
  const std::vector<Polyline>& borders() const { return borders_; }
  bool anticlockwise(std::size_t ring) const;

  // Raises each sample to the share of it that the polygon covers.
  void cover(const Patch& patch, const Feather& feather, const Grid& grid) const;

 private:
  Datum datum_;
  std::optional<TangentPlane> plane_;
  Box bounds_;
  std::vector<Polyline> borders_;  // One for each ring, as are the next two.
  std::vector<Polyline> unrolled_;
  std::vector<Polyline>
      straight_;  // Its corners where its sides are straight: on a planet, in the gnomonic projection.
  double depth_ = 0;
};

}  // namespace esker::shapes
