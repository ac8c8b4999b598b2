// Three dimensions, and the figure of a planet.
#pragma once

#include "core/geometry.h"

namespace esker {

// On a planet these are planet-fixed metres: x through longitude 0, y through 90 east, z through the north pole.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  Vec2 ground() const { return {x, y}; }

  friend bool operator==(Vec3, Vec3) = default;
  friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vec3 operator*(Vec3 a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
};

inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalized(Vec3 a) { return a * (1 / length(a)); }

struct Ray {
  Vec3 origin;
  Vec3 direction;  // Of length 1.

  Vec3 at(double distance) const { return origin + direction * distance; }
};

// Degrees east and north (geodetic), and metres above the ellipsoid.
struct Place {
  double longitude = 0;
  double latitude = 0;
  double height = 0;
};

// Unit vectors at a place.
struct Compass {
  Vec3 east;
  Vec3 north;
  Vec3 up;
};

// Its arithmetic gives the same bits on every system. Longitudes 360 degrees apart give one point, as do all at a pole.
struct Ellipsoid {
  double equatorial = 1;  // Radii, in metres.
  double polar = 1;

  static constexpr Ellipsoid wgs84() { return {6378137, 6378137 * (1 - 1 / 298.257223563)}; }

  // A parallel's distance from the axis, and from the equator's plane.
  Vec2 parallel(double latitude, double height = 0) const;
  Vec3 position(const Place& place) const;
  // The longitude is from -180 to 180. Good to a micrometre from half way to the centre outward.
  Place place_of(Vec3 position) const;
  // Along the equator, which is about the most anywhere.
  double metres_a_degree() const;

  friend bool operator==(const Ellipsoid&, const Ellipsoid&) = default;
};

Compass compass_at(double longitude, double latitude);

// Web Mercator's northing is in degrees of the equator here, so the map is a square from -180 to 180.
double latitude_of_mercator(double northing);
double mercator_of_latitude(double latitude);

}  // namespace esker
