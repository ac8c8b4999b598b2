// Where a rectangle of some other coordinates lies on a planet.
#pragma once

#include "engine/op.h"
#include "formats/gis.h"
#include "import/chart.h"
#include "ops/heightmap/pyramid.h"
#include "ops/shapes/edge.h"

namespace esker::planet {

// The samples of a block that are on a site or its feather, or within a few cells of those.
struct Visit {
  std::vector<Index> samples;  // Counted along the block's rows.
  std::vector<Vec2> places;    // In the site's own coordinates.
  Vec2 spacing;                // The block's, in the same.

  // Sets these samples to `values`, and the block's others to 0.
  void write(std::span<const float> values, const Block& block) const;
};

// The azimuthal equidistant projection, in portable maths: `middle` lies at `at`, and is true to scale there. At a
// pole, north is as it is just short of the pole on that meridian.
std::shared_ptr<const Projection> tangent_projection(const Ellipsoid& figure, Vec2 at, Vec2 middle, double rotation);

// For a file whose projection stretches the ground: the same, but through a projection that is true to scale there.
std::shared_ptr<const Projection> true_scale_projection(const Ellipsoid& figure, Vec2 at, const ops::ChartedGrid& file,
                                                        double rotation);

class Site {
 public:
  // `shape` is given if `extent` is in degrees, and only then may `projection` be null.
  Site(const Ellipsoid& figure, const Extent& extent, std::shared_ptr<const Projection> projection,
       const std::optional<Pyramid::Shape>& shape);

  const Extent& extent() const { return extent_; }
  // Metres, through the middle.
  double shorter_side() const;
  // A length in metres, in its own coordinates along each axis.
  Vec2 own_length(double metres) const { return per_metre_ * metres; }
  std::vector<Vec2> in_degrees(std::vector<Vec2> places) const;

  const shapes::Feather& feather() const { return feather_; }
  void set_feather(const shapes::Feather& feather) { feather_ = feather; }

  Visit visit(const Block& block) const;
  // For each place, 0 to 1: it rises over the feather at each edge.
  std::vector<float> cover(const Visit& visit) const;
  // For each place, the metres to the site; 0 on it.
  std::vector<double> distances_outside(const Visit& visit) const;

 private:
  // Its middle, and the way from there to a corner. A cap's middle is its pole.
  std::pair<Vec2, Vec2> frame() const;
  void find_scale(const Ellipsoid& figure);
  void find_cap();
  Visit within_cap(const Block& block) const;

  Extent extent_;
  std::shared_ptr<const Projection> projection_;
  std::optional<Pyramid::Shape> shape_;
  shapes::Feather feather_;
  double metres_a_degree_;
  Vec2 per_metre_{1, 1};
  Vec3 centre_;          // A unit vector.
  double radius_ = 180;  // Degrees from `centre_` that hold all of the site.
};

}  // namespace esker::planet
