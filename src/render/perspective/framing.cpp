#include "render/perspective/framing.h"

namespace esker::perspective {
namespace {

// Half the picture's width and height, at a distance of 1. The diagonal spans 56 degrees.
Vec2 half_view(Index width, Index height) {
  const Vec2 size{double(width), double(height)};
  return size * (std::tan(28 * kDegree) / length(size));
}

// Some thousands of points on what is to be framed, from the core's middle: x to the camera's right, and y ahead.
std::vector<Vec3> subject_of(const Land& land, Vec2 middle, Vec2 ahead, bool dry_only) {
  constexpr Index kSteps = 64;
  const LandSummary& summary = land.summary;
  std::vector<Vec3> points;
  for (Index j = 0; j <= kSteps; ++j) {
    for (Index i = 0; i <= kSteps; ++i) {
      const Vec2 at{double(summary.core.column) + double((summary.core.width - 1) * i) / kSteps,
                    double(summary.core.row) + double((summary.core.height - 1) * j) / kSteps};
      const double height = land.ground.height_at(at);
      if (dry_only && height <= summary.floor()) continue;
      points.push_back({cross(ahead, at - middle), dot(ahead, at - middle), std::max<double>(height, summary.floor())});
    }
  }
  return points;
}

struct Bounds {
  Range across;
  Range ahead;
  Range up;
  double mean_height = 0;
};

Bounds bounds_of(const std::vector<Vec3>& points) {
  Bounds bounds;
  for (const Vec3& point : points) {
    bounds.across.include({point.x, point.x});
    bounds.ahead.include({point.y, point.y});
    bounds.up.include({point.z, point.z});
    bounds.mean_height += point.z / double(points.size());
  }
  return bounds;
}

// These two work in the axes of subject_of.

// Backs away until all of it is in view, under a strip of sky.
Pose frame_island(const std::vector<Vec3>& points, Vec2 view, double side) {
  const Bounds bounds = bounds_of(points);
  const double pitch = -std::atan(0.52 * std::min(view.y, 0.33));
  const double descent = pitch - std::atan(0.25 * view.y);
  const Vec3 forward{0, std::cos(pitch), std::sin(pitch)};
  const Vec3 up{0, -forward.z, forward.y};
  const Vec3 target{bounds.across.middle(), bounds.ahead.middle(), bounds.mean_height};
  for (double distance = 0.2 * side;; distance *= 1.02) {
    const Vec3 eye = target - Vec3{0, std::cos(descent), std::sin(descent)} * distance;
    const auto in_view = [&](Vec3 point) {
      const Vec3 to = point - eye;
      const double depth = 0.94 * dot(to, forward);
      return std::abs(to.x) < view.x * depth && std::abs(dot(to, up)) < view.y * depth;
    };
    if (std::ranges::all_of(points, in_view) || distance > 1e6 * side) return {eye, 0, pitch};
  }
}

// Puts the skyline high in the picture, and backs away until the near edge comes to its foot.
Pose frame_landscape(const std::vector<Vec3>& points, Vec2 view, double side) {
  const Bounds bounds = bounds_of(points);
  const double rise = std::max(0.15 * side, 0.09 * side + 1.1 * (bounds.up.high - bounds.mean_height));
  Pose pose{{0, bounds.ahead.low, bounds.mean_height + rise}};
  for (int step = 0; step < 200; ++step) {
    pose.eye.y -= 0.04 * rise;
    double skyline = -1;
    double near_edge = 0;
    double count = 0;
    for (const Vec3& point : points) {
      const Vec3 to = point - pose.eye;
      if (std::abs(to.x) > view.x * to.y) continue;
      skyline = std::max(skyline, to.z / to.y);
      if (point.y > bounds.ahead.low + 0.05 * side) continue;
      near_edge += to.z / to.y;
      ++count;
    }
    pose.pitch = std::atan(skyline) - std::atan(0.6 * view.y);
    if (count > 0 && std::atan(near_edge / count) > pose.pitch - std::atan(1.08 * view.y)) break;
  }
  return pose;
}

}  // namespace

Lens::Lens(const Pose& pose, Index width, Index height)
    : eye_(pose.eye),
      middle_{double(width) / 2, double(height) / 2},
      pixel_(half_view(width, height).x / middle_.x),
      forward_(direction_of(pose.heading, pose.pitch)),
      right_(direction_of(pose.heading + 90 * kDegree, 0)),
      up_(direction_of(pose.heading, pose.pitch + 90 * kDegree)) {}

Ray Lens::ray(double x, double y) const {
  return {eye_, normalized(forward_ + right_ * ((x - middle_.x) * pixel_) + up_ * ((middle_.y - y) * pixel_))};
}

Pose default_pose(const Land& land, Index width, Index height) {
  const LandSummary& summary = land.summary;
  const Window& core = summary.core;
  const double heading = !summary.island && core.width > core.height * 3 / 2 ? 90 * kDegree : 0;
  const Vec2 ahead = direction_of(heading, 0).ground();
  const Vec2 middle{double(core.column) + double(core.width - 1) / 2, double(core.row) + double(core.height - 1) / 2};
  const Vec2 view = half_view(width, height);

  std::vector<Vec3> points = subject_of(land, middle, ahead, summary.island);
  if (points.empty()) points = subject_of(land, middle, ahead, false);
  // Waves are best seen from low down.
  const double side =
      std::min(summary.side(), 1.2 * double(std::min(core.width, core.height))) * (land.liquid ? 0.4 : 1);
  const Pose pose = summary.island ? frame_island(points, view, side) : frame_landscape(points, view, side);
  const Vec2 at = middle + Vec2{-ahead.y, ahead.x} * pose.eye.x + ahead * pose.eye.y;
  return {{at.x, at.y, pose.eye.z}, heading, pose.pitch};
}

Vec3 default_sun(const Land& land, const Pose& pose) {
  const double pitch = std::clamp(9 + 27 * land.summary.mean_slope, 13.0, 30.0);
  return direction_of(pose.heading - (land.liquid ? 24 : 84) * kDegree, pitch * kDegree);
}

}  // namespace esker::perspective
