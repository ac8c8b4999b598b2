#include "globe/camera.h"

#include "core/error.h"
#include "core/maths.h"

namespace esker::globe {
namespace {

void check(const Camera& camera) {
  constexpr double kSlack = 1e-4;
  const auto is_unit = [](Vec3 a) { return std::abs(length(a) - 1) < kSlack; };
  if (!(length(camera.position) < 1e12)) throw InputError("the camera's position is not within 1e12 m of the origin");
  if (!is_unit(camera.forward) || !is_unit(camera.up) || !is_unit(camera.right())) {
    throw InputError("the camera's forward and up are not unit vectors at right angles");
  }
  if (!(camera.field_of_view > 0 && camera.field_of_view < 180)) {
    throw InputError("the camera's field of view is not between 0 and 180 degrees");
  }
  if (camera.width < 1 || camera.height < 1 || !(camera.range > 0)) {
    throw InputError("the camera's width, height and range must be positive");
  }
}

// The length of a tangent to the unit sphere, from a point at this radius.
double tangent_from(double radius) { return std::sqrt(std::max(radius * radius - 1, 0.0)); }

}  // namespace

Camera Camera::over(const Tiling& tiling, Vec2 ground, double height, double heading, double pitch) {
  const Compass axes = tiling.compass(ground);
  const Vec2 bearing = maths::direction_degrees(heading);
  const auto [cosine, sine] = maths::direction_degrees(pitch);
  const Vec3 ahead = axes.north * bearing.x + axes.east * bearing.y;
  return {tiling.position(ground, height), ahead * cosine + axes.up * sine, axes.up * cosine - ahead * sine};
}

double Camera::focal_length() const { return double(height) / (2 * maths::tan_degrees(field_of_view / 2)); }

Sight::Sight(const Camera& camera, const std::optional<Ellipsoid>& planet, double lowest)
    : camera_(camera), focal_length_(camera.focal_length()), lowest_(lowest) {
  check(camera);
  const auto side = [&](Vec3 toward, Index pixels) {
    return normalized(toward * focal_length_ - camera.forward * (double(pixels) / 2));
  };
  outward_ = {side(camera.right(), camera.width), side(camera.right() * -1, camera.width),
              side(camera.up, camera.height), side(camera.up * -1, camera.height)};
  if (!planet || planet->polar + lowest <= 0) return;
  core_ = {planet->equatorial + lowest, planet->polar + lowest};
  const auto [x, y, z] = camera.position;
  horizon_ = tangent_from(length(Vec3{x / core_->equatorial, y / core_->equatorial, z / core_->polar}));
}

double Sight::pixels(double metres, const Box& box) const {
  constexpr double kNearest = 0.01;  // Metres.
  return metres * focal_length_ / std::max(box.distance_to(camera_.position), kNearest);
}

double Sight::hidden_by(const Box& box, double top) const {
  double reach = camera_.range;
  // Squeezed so that the core is a unit sphere, two points see each other only within the sum of their tangents.
  if (core_) reach = std::min(reach, core_->equatorial * (horizon_ + tangent_from(1 + (top - lowest_) / core_->polar)));
  double outside = box.distance_to(camera_.position) - reach;
  for (const Vec3 normal : outward_) {
    const double radius = std::abs(dot(normal, box.axes.east)) * box.half.x +
                          std::abs(dot(normal, box.axes.north)) * box.half.y +
                          std::abs(dot(normal, box.axes.up)) * box.half.z;
    outside = std::max(outside, dot(normal, box.center - camera_.position) - radius);
  }
  return outside;
}

}  // namespace esker::globe
