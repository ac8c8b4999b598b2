#include "core/space.h"

#include "core/maths.h"

namespace esker {

Vec2 Ellipsoid::parallel(double latitude, double height) const {
  const auto [cosine, sine] = maths::direction_degrees(latitude);
  const double scale = 1 / length(Vec2{equatorial * cosine, polar * sine});
  return {(equatorial * equatorial * scale + height) * cosine, (polar * polar * scale + height) * sine};
}

Vec3 Ellipsoid::position(const Place& place) const {
  const Vec2 circle = parallel(place.latitude, place.height);
  const Vec2 around = maths::direction_degrees(place.longitude) * circle.x;
  return {around.x, around.y, circle.y};
}

// Bowring's (1976) iteration, on unit vectors in the meridian's plane.
Place Ellipsoid::place_of(Vec3 position) const {
  const Vec2 point{length(position.ground()), position.z};
  if (point == Vec2{}) return {0, 0, -equatorial};
  const auto unit = [](Vec2 vector) { return vector * (1 / length(vector)); };
  const double focus_squared = equatorial * equatorial - polar * polar;
  Vec2 up = unit({point.x * polar * polar, point.y * equatorial * equatorial});
  for (int step = 0; step < 3; ++step) {
    const auto [c, s] = unit({up.x * equatorial, up.y * polar});
    up = unit(point - Vec2{focus_squared / equatorial * c * c * c, -focus_squared / polar * s * s * s});
  }
  return {maths::degrees(maths::atan2(position.y, position.x)), maths::degrees(maths::atan2(up.y, up.x)),
          dot(point, up) - length(Vec2{equatorial * up.x, polar * up.y})};
}

double Ellipsoid::metres_a_degree() const { return equatorial * (maths::kPi / 180); }

Compass compass_at(double longitude, double latitude) {
  const Vec2 around = maths::direction_degrees(longitude);
  const auto [cosine, sine] = maths::direction_degrees(latitude);
  return {{-around.y, around.x, 0},
          {-sine * around.x, -sine * around.y, cosine},
          {cosine * around.x, cosine * around.y, sine}};
}

double latitude_of_mercator(double northing) {
  return 2 * maths::degrees(maths::atan2(maths::exp(northing * (maths::kPi / 180)), 1)) - 90;
}

double mercator_of_latitude(double latitude) {
  return maths::degrees(maths::log(maths::tan_degrees(45 + latitude / 2)));
}

}  // namespace esker
