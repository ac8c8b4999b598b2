// What a camera can see, and how large an error looks to it. Any tree of boxes can be culled and refined by this.
#pragma once

#include <array>

#include "globe/tiling.h"

namespace esker::globe {

// In space: planet-fixed metres, or a flat world's.
struct Camera {
  Vec3 position;
  Vec3 forward{0, 1, 0};  // Unit vectors at right angles.
  Vec3 up{0, 0, 1};
  double field_of_view = 45;  // Degrees, from the top of the picture to the bottom.
  Index width = 1280;         // Pixels.
  Index height = 720;
  double range = std::numeric_limits<double>::infinity();  // Metres: nothing farther off is wanted.

  // `heading` is degrees clockwise from north, and `pitch` degrees above the horizontal: -90 looks straight down.
  static Camera over(const Tiling& tiling, Vec2 ground, double height, double heading, double pitch);

  Vec3 right() const { return cross(forward, up); }
  // The pixels that a metre covers a metre away.
  double focal_length() const;
};

class Sight {
 public:
  // On a planet, no ground is below `lowest`, so the ellipsoid at that height hides what is behind it.
  // Throws an InputError if the camera is not a possible one.
  explicit Sight(const Camera& camera, const std::optional<Ellipsoid>& planet = {}, double lowest = 0);

  // The most pixels that a length within the box covers.
  double pixels(double metres, const Box& box) const;
  // Positive if the box is surely out of view: by about that many metres. Nothing in it is above the height `top`.
  double hidden_by(const Box& box, double top) const;

 private:
  Camera camera_;
  double focal_length_;
  std::array<Vec3, 4> outward_;  // The normals of the frustum's sides.
  std::optional<Ellipsoid> core_;
  double lowest_;
  double horizon_ = 0;  // The camera's distance from the core's horizon, in the core's radii.
};

}  // namespace esker::globe
