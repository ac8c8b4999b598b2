#include "core/metric.h"

#include "core/maths.h"

namespace esker {
namespace {

// The radii of curvature, as multiples of the equatorial radius. Both are exactly 1 on a sphere.
Vec2 stretch_at(const Ellipsoid& figure, double sine) {
  const double eccentricity_squared = 1 - maths::square(figure.polar / figure.equatorial);
  const double east = 1 / std::sqrt(1 - eccentricity_squared * sine * sine);
  return {east, (1 - eccentricity_squared) * east * east * east};
}

double within_a_turn(double degrees) { return degrees - 360 * std::floor((degrees + 180) / 360); }

}  // namespace

Metric::Metric(const Grid& grid, const Window& window) : grid_(grid), window_(window) {
  if (!grid.planet) return;
  meridians_.resize(window.width);
  latitudes_.resize(window.height);
  parallels_.resize(window.height);
  for (Index c = 0; c < window.width; ++c) meridians_[c] = maths::direction_degrees(grid.x(window.column + c));
  for (Index r = 0; r < window.height; ++r) {
    latitudes_[r] = grid.latitude(window.row + r);
    parallels_[r] = maths::direction_degrees(latitudes_[r]);
  }
}

Vec2 Metric::cell(Index r) const {
  const Vec2 spacing = grid_.spacing();
  if (!grid_.planet) return spacing;
  const double shrink = std::abs(parallels_[r].x);
  const Vec2 stretch = stretch_at(*grid_.planet, parallels_[r].y);
  return Vec2{spacing.x * shrink * stretch.x, spacing.y * (grid_.mercator ? shrink : 1) * stretch.y} *
         grid_.planet->metres_a_degree();
}

Vec2 Metric::place(Index c, Index r) const {
  if (!grid_.planet) return grid_.position(window_.column + c, window_.row + r);
  const double longitude = grid_.x(window_.column + c);
  const double latitude = within_a_turn(latitudes_[r]);
  if (std::abs(latitude) <= 90) return {within_a_turn(longitude), latitude};
  return {within_a_turn(longitude + 180), std::copysign(180, latitude) - latitude};
}

Vec3 Metric::position(Index c, Index r) const {
  if (!grid_.planet) return {grid_.x(window_.column + c), grid_.y(window_.row + r), 0};
  const Ellipsoid& figure = *grid_.planet;
  const Vec3 scaled = up(c, r) * radii_of_curvature(figure, parallels_[r].y).x;
  return {scaled.x, scaled.y, scaled.z * maths::square(figure.polar / figure.equatorial)};
}

// Adding 0 clears the sign of a zero, so that all of a pole's columns give the same bits.
Vec3 Metric::up(Index c, Index r) const {
  if (!grid_.planet) return {0, 0, 1};
  const auto [cosine, sine] = parallels_[r];
  return {cosine * meridians_[c].x + 0.0, cosine * meridians_[c].y + 0.0, sine};
}

Compass Metric::compass(Index c, Index r) const {
  if (!grid_.planet) return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const Vec2 around = meridians_[c] * (past_pole(r) ? -1 : 1);
  const auto [cosine, sine] = parallels_[r];
  return {{-around.y, around.x, 0}, {-sine * around.x, -sine * around.y, std::abs(cosine)}, up(c, r)};
}

Vec2 radii_of_curvature(const Ellipsoid& figure, double sine) { return stretch_at(figure, sine) * figure.equatorial; }

Vec2 degrees_of(Vec3 up) {
  return {maths::degrees(maths::atan2(up.y, up.x)), maths::degrees(maths::atan2(up.z, length(up.ground())))};
}

Vec3 turned(Vec3 up, Vec3 turn) {
  const double angle = length(turn);
  if (angle == 0) return up;
  const auto [cosine, sine] = maths::direction(angle / (2 * maths::kPi));
  return up * cosine + turn * (sine / angle);
}

// Lambert's formula: the arc on the sphere of reduced latitudes, corrected to first order in the flattening.
double geodesic_distance(const Ellipsoid& figure, Vec3 from, Vec3 to) {
  const double aspect = figure.polar / figure.equatorial;
  const Vec3 a = normalized({from.x, from.y, from.z / aspect});
  const Vec3 b = normalized({to.x, to.y, to.z / aspect});
  const double sine = length(cross(a, b));
  const double arc = maths::atan2(sine, dot(a, b));
  const auto axial = [](Vec3 way) { return way.z == 0 ? 0 : way.z * way.z / dot(way, way); };
  return figure.equatorial * (arc - (1 - aspect) / 2 * ((arc - sine) * axial(a + b) + (arc + sine) * axial(a - b)));
}

}  // namespace esker
