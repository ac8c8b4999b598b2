// What plates' borders do to the ground about them. Sizes are Earth's: heights in metres, and lengths in kilometres.
#pragma once

#include "ops/plates/tectonics.h"

namespace esker::ops::tectonics {

// Noises that make a border differ along its length. Each lies within about -1 to 1.
struct Whims {
  double width = 0;   // Over some 2,000 km,
  double height = 0;  // 700 km,
  double blocks = 0;  // 350 km and all that is less,
  double knots = 0;   // and 150 km.
};

// The sum of all borders at one place, before it is known whether that is land.
struct Landforms {
  double crust = 0;   // Added to the buoyancy: it puts coasts along trenches, and opens oceans at ridges.
  double ranges = 0;  // If the crust is continental: the uplift,
  double trough = 0;  // how far rifts and forelands sink,
  double rugged = 0;  // and the relief within a range.
  double age = 140;   // If it is oceanic: millions of years,
  double arcs = 0;    // and the height of arcs, less the depth of trenches.

  // A border changes nothing but the age of a place that is farther than this.
  static double reach_of(const Border& border);

  void add(const Border& border, Vec3 place, const Whims& whims);
  // A collision of long ago, which has left worn hills.
  void add_suture(const Border& border, Vec3 place, const Whims& whims);

  // Under the sea's level, by the cooling of a plate (Parsons & Sclater 1977).
  double ocean_depth() const;
};

// The grain of folds and faults at one place, which follows the nearest border that builds ranges.
class Strike {
 public:
  static constexpr double kReach = 2100;  // No farther border counts.

  void add(const Border& border, Vec3 place, bool is_suture);

  // Kilometres across and along the grain. They jump where one border gives way to another,
  Vec2 at() const { return at_; }
  // and this falls from 1 to 0 well before that.
  double clarity() const;

 private:
  Vec2 at_;
  double nearest_ = kReach;
  double next_ = kReach;
};

// 1 at 0, and falling smoothly to nothing at -1 and 1.
inline double bump_of_square(double square) {
  const double left = std::max(1 - square, 0.0);
  return left * left;
}
inline double bump(double x) { return bump_of_square(x * x); }

}  // namespace esker::ops::tectonics
