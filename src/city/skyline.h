// What near buildings hide from an eye that is below their roofs.
#pragma once

#include "city/globe.h"
#include "core/polygon.h"

namespace esker::city {

// A ray that crosses a wall's line below its roof has met the wall, or else the ground. So for each narrow bearing it
// is enough to keep the steepest such roof.
class Skyline {
 public:
  // `eye` is in space, and above the ground.
  Skyline(const Tiling& tiling, Vec3 eye);

  double eye_height() const { return eye_height_; }
  // Of a building that stands in the ground.
  void add(const Polygon& footprint, double roof);
  // True only if no part of the box can be seen.
  bool hides(const Box& box) const;

 private:
  struct Roof {
    double slope = 0;  // Rise over run, from the eye.
    double distance = 0;
  };

  // East, north and up from the eye.
  Vec3 local(Vec3 position) const;

  Tiling tiling_;
  Vec3 eye_;
  double eye_height_;
  Compass axes_;
  std::vector<Roof> roofs_;
};

}  // namespace esker::city
