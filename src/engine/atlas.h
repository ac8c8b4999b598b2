// Covers a planet with overlapping charts: flat maps that are each true to scale near their own middle.
#pragma once

#include "core/maths.h"
#include "core/metric.h"

namespace esker {

// The azimuthal equidistant projection, in metres east and north of its middle. It maps all of the plane.
class Chart {
 public:
  Chart() = default;
  Chart(const Ellipsoid& figure, Vec2 degrees)
      : axes_(compass_at(degrees.x, degrees.y)), radii_(radii_of_curvature(figure, axes_.up.z)) {}

  Vec3 up_at(Vec2 metres) const {
    return turned(axes_.up, axes_.east * (metres.x / radii_.x) + axes_.north * (metres.y / radii_.y));
  }

  // For places within 15 degrees of the middle.
  Vec2 metres_at(Vec3 up) const {
    const Vec2 sine{dot(up, axes_.east), dot(up, axes_.north)};
    const double squared = dot(sine, sine);
    double arc_by_sine = 1;  // The Taylor series of asin(s) / s.
    for (int n = 19; n >= 1; n -= 2) arc_by_sine = 1 + arc_by_sine * (squared * (double(n * n) / ((n + 1) * (n + 2))));
    return Vec2{sine.x * radii_.x, sine.y * radii_.y} * arc_by_sine;
  }

  // Slower, and for any place. The antipode is put due east.
  Vec2 metres_at_any(Vec3 up) const {
    const Vec2 sine{dot(up, axes_.east), dot(up, axes_.north)};
    const double arc = maths::atan2(length(sine), dot(up, axes_.up));
    if (length(sine) == 0) return {arc * radii_.x, 0};
    return Vec2{sine.x * radii_.x, sine.y * radii_.y} * (arc / length(sine));
  }

 private:
  Compass axes_;
  Vec2 radii_;
};

// The charts' middles lie evenly along rings of latitude, numbered from the north pole, which is a ring of one.
struct Atlas {
  static constexpr Index kFewestSteps = 16;  // Then no chart's scale is off by more than 0.6% where it is used.

  Index steps = kFewestSteps;  // From pole to pole.
  double overlap = 0.25;       // The share of a step across which one chart fades into the next.

  Index charts_in(Index ring) const {
    return std::max<Index>(Index(std::ceil(double(2 * steps) * maths::direction_degrees(latitude_of(ring)).x)), 1);
  }

  Chart chart(const Ellipsoid& figure, Index ring, Index number) const {
    return {figure, {360 * double(number) / double(charts_in(ring)), latitude_of(ring)}};
  }

  // Places as fractional numbers of rings, and of a ring's charts. The second runs from half a turn to one and a half.
  double ring_at(double latitude) const { return (90 - latitude) / 180 * double(steps); }
  static double number_at(double longitude, Index charts) { return (longitude / 360 + 1) * double(charts); }

  // value(i) of the whole number nearest to `place`, faded into the next where they overlap.
  float blend(double place, const auto& value) const {
    const auto first = Index(place);
    const auto share = float(maths::smoothstep((place - double(first) - 0.5) / overlap + 0.5));
    if (share == 0 || share == 1) return value(first + Index(share));
    return maths::lerp(value(first), value(first + 1), share);
  }

 private:
  double latitude_of(Index ring) const { return 90 - 180 * double(ring) / double(steps); }
};

}  // namespace esker
