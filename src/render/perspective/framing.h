// Where the camera and the sun stand.
#pragma once

#include "render/perspective/land.h"

namespace esker::perspective {

struct Pose {
  Vec3 eye;
  double heading = 0;  // Radians, as for direction_of.
  double pitch = 0;
};

// A pinhole with square pixels.
class Lens {
 public:
  Lens(const Pose& pose, Index width, Index height);

  // Through a place in the picture, in pixels from its top left corner.
  Ray ray(double x, double y) const;
  // Radians across a pixel.
  double pixel_angle() const { return pixel_; }

 private:
  Vec3 eye_;
  Vec2 middle_;
  double pixel_;
  Vec3 forward_;
  Vec3 right_;
  Vec3 up_;
};

// Looks north, or east along land that is long that way. An island is shown whole, and other land from its near edge.
Pose default_pose(const Land& land, Index width, Index height);

// Points at a sun on the camera's left, which is lower over gentler ground.
Vec3 default_sun(const Land& land, const Pose& pose);

}  // namespace esker::perspective
