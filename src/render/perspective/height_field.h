// Ground that rays can hit: a bilinear patch between each four samples.
#pragma once

#include <optional>

#include "core/raster.h"
#include "render/perspective/space.h"

namespace esker::perspective {

class HeightField {
 public:
  // At least 3 x 3, in cells, with no voids.
  explicit HeightField(Raster heights);

  const Raster& heights() const { return heights_; }
  Cell cell_at(Vec2 at) const { return {at, heights_.width(), heights_.height()}; }
  double height_at(Vec2 at) const;
  // Continuous from cell to cell, unlike the patches' own.
  Vec2 gradient_at(Vec2 at) const;

  // How far the ray goes before it is first at or under the ground, if that is from `nearest` to `farthest`.
  std::optional<double> hit(const Ray& ray, double farthest, double nearest = 0) const;
  // How far a ray that starts over the ground goes before it has passed an edge.
  double exit(const Ray& ray) const;

 private:
  float ceiling(int level, Index column, Index row) const;
  std::optional<double> hit_patch(const Ray& ray, Index column, Index row, double enter, double leave) const;

  Raster heights_;
  std::vector<Raster> ceilings_;  // Item n has the highest point in each square of 2^(n + 1) cells a side.
};

}  // namespace esker::perspective
