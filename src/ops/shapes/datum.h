// What shapes are drawn on: the plane z = 0, or a planet's ellipsoid. Geometry is held as points in 3D, in metres, so
// it has no seam at a date line or a pole. A "place" is in the world's coordinates, which on a planet are degrees.
#pragma once

#include <optional>
#include <type_traits>

#include "core/space.h"

namespace esker::shapes {

inline constexpr double kSamePlace = 1e-6;  // Metres within which two points are one.

// Code that runs for each sample is a template on its point: Vec3 on a planet, and the cheaper Vec2 on a flat world.
template <class Point>
Point as(Vec3 point) {
  if constexpr (std::is_same_v<Point, Vec2>) {
    return point.ground();
  } else {
    return point;
  }
}
inline Vec3 in_space(Vec2 point) { return {point.x, point.y, 0}; }
inline Vec3 in_space(Vec3 point) { return point; }

class Datum {
 public:
  Datum() = default;
  explicit Datum(const std::optional<Ellipsoid>& planet)
      : planet_(planet), radius_(planet ? (2 * planet->equatorial + planet->polar) / 3 : 0) {}

  const std::optional<Ellipsoid>& planet() const { return planet_; }
  // A planet's mean radius.
  double radius() const { return radius_; }

  Vec3 point(Vec2 place) const { return planet_ ? planet_->position({place.x, place.y}) : in_space(place); }
  // These three take a point off a planet's surface for the one that lies the same way from its centre.
  Vec2 place(Vec3 point) const;
  Vec3 on_surface(Vec3 point) const;
  Vec3 up(Vec3 point) const;
  // A level direction, turned a quarter anticlockwise.
  Vec3 left(Vec3 point, Vec3 ahead) const { return cross(up(point), ahead); }

  // The straight distance between two points that lie `arc` metres apart along the ground, and its inverse. Both rise
  // steadily for all numbers.
  double chord(double arc) const { return planet_ ? chord_on_planet(arc) : arc; }
  double arc(double chord) const { return planet_ ? arc_on_planet(chord) : chord; }
  // How long a straight segment may be on a planet, if distances as small as `detail` are measured from it.
  double longest_segment(double detail) const;

 private:
  double chord_on_planet(double arc) const;
  double arc_on_planet(double chord) const;

  std::optional<Ellipsoid> planet_;
  double radius_ = 0;
};

// The shorter part of a great circle, between two directions from a planet's centre that are neither the same nor
// opposite. All vectors are of length 1.
struct GreatArc {
  GreatArc(Vec3 start, Vec3 end);

  // The direction that lies `radians.x` along it, and `radians.y` to its left.
  Vec3 at(Vec2 radians) const;

  Vec3 from;
  Vec3 leaving;
  Vec3 left;
  Vec3 arriving;
  double angle;  // Radians.
};

// Metres east and north of a place on a planet, in the azimuthal equidistant projection: distances and bearings from
// that place are true. At a pole, north is as it is just short of the pole on the place's meridian.
class TangentPlane {
 public:
  TangentPlane(const Ellipsoid& figure, Vec2 place);

  Vec3 origin() const { return origin_; }
  const Compass& compass() const { return compass_; }
  // Gauss's mean radius of curvature there.
  double radius() const { return radius_; }

  Vec2 local(Vec3 point) const;
  Vec3 point(Vec2 local) const;
  // Square metres of ground in one of the plane; 0 past the antipode.
  double area_scale(Vec2 local) const;

 private:
  Ellipsoid figure_;
  Vec3 origin_;
  Compass compass_;
  double radius_;
};

// A sample's position in the coordinates of a shape, which has a tangent plane only on a planet.
inline Vec2 local_in(const std::optional<TangentPlane>& /*plane*/, Vec2 position) { return position; }
inline Vec2 local_in(const std::optional<TangentPlane>& plane, Vec3 position) { return plane->local(position); }

}  // namespace esker::shapes
