// A pinhole with square pixels, somewhere about a planet.
#pragma once

#include "core/space.h"

namespace esker::planet {

// View space is in metres from the eye: x to the right, y down the picture and z ahead.
struct Lens {
  Vec3 eye;
  Vec3 right;
  Vec3 down;
  Vec3 ahead;
  Index width = 0;
  Index height = 0;
  double focal = 1;  // Pixels.

  Vec3 to_view(Vec3 position) const {
    const Vec3 offset = position - eye;
    return {dot(offset, right), dot(offset, down), dot(offset, ahead)};
  }
  // Between pixels from the picture's top left corner and the view's plane z = 1.
  Vec2 on_plane(Vec2 pixel) const { return (pixel - middle()) * (1 / focal); }
  Vec2 pixel_of(Vec3 in_view) const { return middle() + in_view.ground() * (focal / in_view.z); }
  // From the eye through a place in the picture, as far as z = 1.
  Vec3 ray(Vec2 pixel) const {
    const Vec2 at = on_plane(pixel);
    return ahead + right * at.x + down * at.y;
  }
  Vec2 middle() const { return {double(width) / 2, double(height) / 2}; }
};

}  // namespace esker::planet
