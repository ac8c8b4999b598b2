#include "city/skyline.h"

#include <numbers>

#include "city/chart.h"
#include "core/maths.h"

namespace esker::city {
namespace {

constexpr Index kBearings = 4096;

// The bearings that points span, in 1 / kBearings of a turn. Empty if they may surround the eye.
Range bearings_of(std::span<const Vec3> points) {
  Range range;
  const auto bearing = [](Vec3 point) { return maths::atan2(point.y, point.x) / (2 * std::numbers::pi) * kBearings; };
  const double first = bearing(points[0]);
  for (const Vec3 point : points) {
    const double near_first = first + std::remainder(bearing(point) - first, kBearings);
    range.include({near_first, near_first});
  }
  return 2 * range.span() < kBearings ? range : Range{};
}

}  // namespace

Skyline::Skyline(const Tiling& tiling, Vec3 eye) : tiling_(tiling), eye_(eye), roofs_(kBearings) {
  const Place place = tiling.planet() ? tiling.planet()->place_of(eye) : Place{eye.x, eye.y, eye.z};
  eye_height_ = place.height;
  axes_ = tiling.compass({place.longitude, place.latitude});
}

Vec3 Skyline::local(Vec3 position) const { return along(axes_, position - eye_); }

void Skyline::add(const Polygon& footprint, double roof) {
  if (roof <= eye_height_) return;
  std::vector<Vec3> ring;
  ring.reserve(footprint.ring_ends[0]);
  for (std::uint32_t i = 0; i < footprint.ring_ends[0]; ++i) {
    ring.push_back(local(tiling_.position(footprint.corners[i], roof)));
  }
  const Range bearings = bearings_of(ring);
  if (bearings.empty()) return;
  double distance = 0;
  for (const Vec3 corner : ring) distance = std::max(distance, length(corner.ground()));
  const double slope = std::ranges::min(ring, {}, &Vec3::z).z / distance;
  for (auto i = Index(std::ceil(bearings.low)); double(i + 1) <= bearings.high; ++i) {
    Roof& steepest = roofs_[floor_mod(i, kBearings)];
    if (slope > steepest.slope) steepest = {slope, distance};
  }
}

bool Skyline::hides(const Box& box) const {
  std::array<Vec3, 8> corners;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto side = [i](std::size_t bit, double half) { return (i & bit) != 0 ? half : -half; };
    corners[i] = local(box.center + box.axes.east * side(1, box.half.x) + box.axes.north * side(2, box.half.y) +
                       box.axes.up * side(4, box.half.z));
  }
  const Range bearings = bearings_of(corners);
  if (bearings.empty()) return false;
  const Vec2 middle = local(box.center).ground();
  double nearest = length(middle);
  for (const Vec3 corner : corners) nearest = std::min(nearest, dot(corner.ground(), middle) / length(middle));
  const double top = std::ranges::max(corners, {}, &Vec3::z).z;
  for (auto i = Index(std::floor(bearings.low)); double(i) <= bearings.high; ++i) {
    const Roof& roof = roofs_[floor_mod(i, kBearings)];
    if (roof.slope == 0 || nearest <= roof.distance || top >= roof.slope * nearest) return false;
  }
  return true;
}

}  // namespace esker::city
