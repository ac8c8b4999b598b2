#include "ops/shapes/datum.h"

#include "core/maths.h"

namespace esker::shapes {
namespace {

// A chord stops growing at the antipode, so past this share of a turn it carries on at the rate that it has there.
constexpr double kLastTrueTurns = 170.0 / 360;

// Where the ellipsoid is the sphere of radius 1.
Vec3 scaled_down(const Ellipsoid& figure, Vec3 point) {
  return {point.x / figure.equatorial, point.y / figure.equatorial, point.z / figure.polar};
}

// The ellipsoid's normal, of no particular length.
Vec3 normal_at(const Ellipsoid& figure, Vec3 point) {
  return {point.x, point.y, point.z * maths::square(figure.equatorial / figure.polar)};
}

Vec2 direction_radians(double radians) { return maths::direction(radians / (2 * maths::kPi)); }

}  // namespace

Vec2 Datum::place(Vec3 point) const {
  if (!planet_) return point.ground();
  const Vec3 normal = normal_at(*planet_, point);
  return {maths::degrees(maths::atan2(normal.y, normal.x)),
          std::clamp(maths::degrees(maths::atan2(normal.z, length(normal.ground()))), -90.0, 90.0)};
}

Vec3 Datum::on_surface(Vec3 point) const {
  return planet_ ? point * (1 / length(scaled_down(*planet_, point))) : point;
}

Vec3 Datum::up(Vec3 point) const { return planet_ ? normalized(normal_at(*planet_, point)) : Vec3{0, 0, 1}; }

double Datum::chord_on_planet(double arc) const {
  const double true_part = std::min(std::abs(arc), kLastTrueTurns * 2 * maths::kPi * radius_);
  const auto [cosine, sine] = direction_radians(true_part / (2 * radius_));
  return std::copysign(2 * radius_ * sine + (std::abs(arc) - true_part) * cosine, arc);
}

double Datum::arc_on_planet(double chord) const {
  static const double last_sine = maths::direction(kLastTrueTurns / 2).y;
  const double wanted = std::abs(chord) / (2 * radius_);
  const double sine = std::min(wanted, last_sine);
  const double cosine = std::sqrt(1 - sine * sine);
  return std::copysign(2 * radius_ * (maths::atan2(sine, cosine) + (wanted - sine) / cosine), chord);
}

// A segment of length L sags L^2 / 8R under the ground: on Earth, from 1 cm to 200 m.
double Datum::longest_segment(double detail) const {
  constexpr double kSag = 1.0 / 200;  // Of the detail.
  return std::clamp(std::sqrt(8 * radius_ * kSag * detail), radius_ / 8192, radius_ / 64);
}

GreatArc::GreatArc(Vec3 start, Vec3 end) : from(normalized(start)) {
  const Vec3 to = normalized(end);
  const Vec3 step = to - from;
  leaving = normalized(step - from * dot(step, from));
  left = cross(from, leaving);
  arriving = cross(left, to);
  angle = maths::atan2(dot(step, leaving), dot(from, to));
}

Vec3 GreatArc::at(Vec2 radians) const {
  const Vec2 along = direction_radians(radians.x);
  const Vec2 aside = direction_radians(radians.y);
  return (from * along.x + leaving * along.y) * aside.x + left * aside.y;
}

TangentPlane::TangentPlane(const Ellipsoid& figure, Vec2 place)
    : figure_(figure), origin_(figure.position({place.x, place.y})), compass_(compass_at(place.x, place.y)) {
  const Vec2 parallel{figure.equatorial * length(compass_.up.ground()), figure.polar * compass_.up.z};
  radius_ = figure.equatorial * figure.equatorial * figure.polar / dot(parallel, parallel);
}

// Angles are taken at the centre of curvature.
Vec2 TangentPlane::local(Vec3 point) const {
  const Vec3 away = point - origin_;
  const Vec2 flat{dot(away, compass_.east), dot(away, compass_.north)};
  const double across = length(flat);
  const double arc = radius_ * maths::atan2(across, radius_ + dot(away, compass_.up));
  return across > 0 ? flat * (arc / across) : Vec2{arc, 0};
}

// Where the ray from the centre of curvature leaves the ellipsoid.
Vec3 TangentPlane::point(Vec2 local) const {
  const double arc = length(local);
  if (arc == 0) return origin_;
  const auto [cosine, sine] = direction_radians(arc / radius_);
  const Ray ray{origin_ - compass_.up * radius_,
                compass_.up * cosine + (compass_.east * local.x + compass_.north * local.y) * (sine / arc)};
  const Vec3 start = scaled_down(figure_, ray.origin);
  const Vec3 way = scaled_down(figure_, ray.direction);
  const double root = std::sqrt(maths::square(dot(start, way)) + dot(way, way) * (1 - dot(start, start)));
  return ray.at((root - dot(start, way)) / dot(way, way));
}

double TangentPlane::area_scale(Vec2 local) const {
  const double angle = std::min(length(local) / radius_, maths::kPi);
  return angle > 0 ? direction_radians(angle).y / angle : 1;
}

}  // namespace esker::shapes
