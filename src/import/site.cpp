#include "import/site.h"

#include "ops/heightmap/global_map.h"

namespace esker::planet {
namespace {

constexpr double kMargin = 3;  // Cells.

bool is_finite(Vec2 point) { return std::isfinite(point.x + point.y); }
Vec3 up_at(Vec2 degrees) { return compass_at(degrees.x, degrees.y).up; }

// One pair of numbers for each point of a planet, however a grid names it.
Vec2 canonical(double longitude, double latitude) {
  latitude = degrees_east_of(0, latitude + 90) - 90;
  if (std::abs(latitude) == 90) return {0, latitude};
  if (latitude > 90) return canonical(longitude + 180, 180 - latitude);
  return {longitude - 360 * std::floor((longitude + 180) / 360), latitude};
}

class Tangent final : public Projection {
 public:
  Tangent(const Ellipsoid& figure, Vec2 at, Vec2 middle, double rotation)
      : figure_(figure), middle_(middle), origin_(figure.position({at.x, at.y})) {
    const auto [east, north, up] = compass_at(at.x, at.y);
    const auto [cosine, sine] = maths::direction_degrees(rotation);
    x_ = east * cosine + north * sine;
    y_ = north * cosine - east * sine;
    up_ = up;
    // Gauss's mean radius of curvature.
    const Vec2 parallel{figure.equatorial * length(up.ground()), figure.polar * up.z};
    radius_ = figure.equatorial * figure.equatorial * figure.polar / dot(parallel, parallel);
  }

  void from_degrees(std::span<Vec2> points) const override {
    for (Vec2& point : points) {
      const Vec3 away = figure_.position({point.x, point.y}) - origin_;
      const Vec2 flat{dot(away, x_), dot(away, y_)};
      const double arc = radius_ * maths::atan2(length(flat), radius_ + dot(away, up_));
      point = middle_ + (length(flat) > 0 ? flat * (arc / length(flat)) : Vec2{arc, 0});
    }
  }

  void to_degrees(std::span<Vec2> points) const override {
    for (Vec2& point : points) {
      const Vec2 flat = point - middle_;
      const auto [cosine, sine] = maths::direction(length(flat) / radius_ / (2 * maths::kPi));
      const Vec3 outward = length(flat) > 0 ? normalized(x_ * flat.x + y_ * flat.y) : x_;
      const Place place = figure_.place_of(origin_ + (outward * sine + up_ * (cosine - 1)) * radius_);
      point = {place.longitude, place.latitude};
    }
  }

 private:
  Ellipsoid figure_;
  Vec2 middle_;
  Vec3 origin_;
  Vec3 x_;
  Vec3 y_;
  Vec3 up_;
  double radius_ = 1;
};

// From a planet's degrees to a plane, from there to the degrees of a file's true place, and on to its coordinates.
class Moved final : public Projection {
 public:
  Moved(const Tangent& here, const Tangent& there, ops::Chart file)
      : here_(here), there_(there), file_(std::move(file)) {}

  void from_degrees(std::span<Vec2> points) const override {
    here_.from_degrees(points);
    there_.to_degrees(points);
    file_.from_degrees(points);
  }

  void to_degrees(std::span<Vec2> points) const override {
    file_.to_degrees(points);
    there_.from_degrees(points);
    here_.to_degrees(points);
  }

 private:
  Tangent here_;
  Tangent there_;
  ops::Chart file_;
};

}  // namespace

void Visit::write(std::span<const float> values, const Block& block) const {
  fill(block.out, 0);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    block.out(samples[i] % block.width(), samples[i] / block.width()) = values[i];
  }
}

std::shared_ptr<const Projection> tangent_projection(const Ellipsoid& figure, Vec2 at, Vec2 middle, double rotation) {
  return std::make_shared<Tangent>(figure, at, middle, rotation);
}

std::shared_ptr<const Projection> true_scale_projection(const Ellipsoid& figure, Vec2 at, const ops::ChartedGrid& file,
                                                        double rotation) {
  return std::make_shared<Moved>(Tangent(figure, at, {}, rotation), Tangent(file.chart.figure(), file.middle(), {}, 0),
                                 file.chart);
}

Site::Site(const Ellipsoid& figure, const Extent& extent, std::shared_ptr<const Projection> projection,
           const std::optional<Pyramid::Shape>& shape)
    : extent_(extent), projection_(std::move(projection)), shape_(shape), metres_a_degree_(figure.metres_a_degree()) {
  find_scale(figure);
  find_cap();
}

double Site::shorter_side() const {
  const double height = extent_.size.y / per_metre_.y;
  return shape_ && shape_->wraps ? height : std::min(extent_.size.x / per_metre_.x, height);
}

std::vector<Vec2> Site::in_degrees(std::vector<Vec2> places) const {
  if (projection_) projection_->to_degrees(places);
  return places;
}

void Site::find_scale(const Ellipsoid& figure) {
  const Vec2 middle = extent_.center();
  const Vec2 step = extent_.size * (1.0 / 64);
  const std::vector<Vec2> points = in_degrees({middle, middle + Vec2{step.x, 0}, middle + Vec2{0, step.y}});
  const auto to = [&](Vec2 point) {
    return length(figure.position({point.x, point.y}) - figure.position({points[0].x, points[0].y}));
  };
  if (std::ranges::all_of(points, is_finite)) per_metre_ = {step.x / to(points[1]), step.y / to(points[2])};
  if (!std::ranges::all_of(points, is_finite) || !is_finite(per_metre_) || std::abs(points[0].y) > 90) {
    throw InputError("the region's middle is at no place on the planet", "check the file's coordinate system");
  }
}

void Site::find_cap() {
  constexpr Index kProbes = 17;
  const Grid probes{extent_, kProbes, kProbes};
  std::vector<Vec2> places;
  places.reserve(kProbes * kProbes);
  for (Index i = 0; i < kProbes * kProbes; ++i) places.push_back(probes.position(i % kProbes, i / kProbes));
  places = in_degrees(places);
  centre_ = up_at(places[places.size() / 2]);
  if (!std::ranges::all_of(places, is_finite)) return;
  radius_ = 0;
  for (const Vec2 place : places) {
    const Vec3 up = up_at(place);
    radius_ = std::max(radius_, 1.1 * maths::degrees(maths::atan2(length(cross(up, centre_)), dot(up, centre_))));
  }
}

// The places are in degrees. A row that misses the cap costs one test.
Visit Site::within_cap(const Block& block) const {
  const double feather = 3 * feather_.outward / metres_a_degree_;  // With room for corners, and for changes of scale.
  const double reach = std::min(radius_ + feather + 2 * kMargin * block.grid.coarsest_spacing(), 180.0);
  const double least = maths::direction_degrees(reach).x - 1e-12;
  std::vector<double> facing(block.width());
  for (Index c = 0; c < block.width(); ++c) facing[c] = dot(maths::direction_degrees(block.x(c)), centre_.ground());
  const auto [low, high] = std::ranges::minmax(facing);
  Visit visit;
  for (Index r = 0; r < block.height(); ++r) {
    const double latitude = block.grid.latitude(block.out.window.row + r);
    const Vec2 tilt = maths::direction_degrees(latitude);
    const auto inside = [&](double faces) { return faces * tilt.x + centre_.z * tilt.y >= least; };
    if (!inside(low) && !inside(high)) continue;
    for (Index c = 0; c < block.width(); ++c) {
      if (!inside(facing[c])) continue;
      visit.samples.push_back(r * block.width() + c);
      visit.places.push_back(canonical(block.x(c), latitude));
    }
  }
  return visit;
}

Visit Site::visit(const Block& block) const {
  Visit near = within_cap(block);
  if (projection_) projection_->from_degrees(near.places);
  const double degrees = block.grid.coarsest_spacing();
  Visit visit{.spacing = shape_ ? Vec2{degrees, degrees} : own_length(block.grid.ground_spacing())};
  const Vec2 middle = extent_.center();
  const Vec2 reach = extent_.size * 0.5 + own_length(feather_.outward) + visit.spacing * kMargin;
  const bool wraps = shape_ && shape_->wraps;
  for (std::size_t i = 0; i < near.places.size(); ++i) {
    Vec2 place = near.places[i];
    if (!is_finite(place)) continue;
    if (shape_) place.x -= 360 * std::round((place.x - middle.x) / 360);
    if ((!wraps && std::abs(place.x - middle.x) > reach.x) ||
        std::abs(place.y - middle.y) > reach.y + (wraps ? extent_.size.y / double(shape_->rows - 1) : 0)) {
      continue;
    }
    visit.samples.push_back(near.samples[i]);
    visit.places.push_back(place);
  }
  return visit;
}

std::pair<Vec2, Vec2> Site::frame() const {
  Vec2 middle = extent_.center();
  Vec2 half = extent_.size * 0.5;
  if (shape_ && shape_->wraps && (shape_->north_pole || shape_->south_pole)) {
    half.y += 90 - (shape_->north_pole ? middle.y : -middle.y);
    middle.y = shape_->north_pole ? 90 : -90;
  }
  return {middle, half};
}

std::vector<float> Site::cover(const Visit& visit) const {
  const bool wraps = shape_ && shape_->wraps;
  const bool both_poles = wraps && shape_->north_pole && shape_->south_pole;
  const auto [middle, half] = frame();
  const Vec2 inward = own_length(feather_.inward);
  const Vec2 outward = own_length(feather_.outward);
  // In degrees, a feather must end by the pole, and by the meridian opposite.
  const auto edge = [&](double half_side, shapes::Feather own, double room, double spacing) {
    if (shape_) own.outward = std::min(own.outward, std::max(room - half_side, 0.0));
    return own.edge(half_side, Grid{{{}, {spacing, spacing}}});
  };
  const shapes::Edge across = edge(half.x, {inward.x, outward.x}, 180, visit.spacing.x);
  const shapes::Edge north = edge(half.y, {inward.y, outward.y}, 90 - middle.y, visit.spacing.y);
  const shapes::Edge south = edge(half.y, {inward.y, outward.y}, 90 + middle.y, visit.spacing.y);
  std::vector<float> covers;
  covers.reserve(visit.places.size());
  for (const Vec2 place : visit.places) {
    const shapes::Edge& down = place.y > middle.y ? north : south;
    covers.push_back(float((wraps ? 1 : across.across(std::abs(place.x - middle.x))) *
                           (both_poles ? 1 : down.across(std::abs(place.y - middle.y)))));
  }
  return covers;
}

std::vector<double> Site::distances_outside(const Visit& visit) const {
  const bool wraps = shape_ && shape_->wraps;
  const bool both_poles = wraps && shape_->north_pole && shape_->south_pole;
  const auto [middle, half] = frame();
  std::vector<double> distances;
  distances.reserve(visit.places.size());
  for (const Vec2 place : visit.places) {
    const double across = wraps ? 0 : std::max(std::abs(place.x - middle.x) - half.x, 0.0);
    const double down = both_poles ? 0 : std::max(std::abs(place.y - middle.y) - half.y, 0.0);
    distances.push_back(length(Vec2{across / per_metre_.x, down / per_metre_.y}));
  }
  return distances;
}

}  // namespace esker::planet
