// Local frames. In that of its own cell, floats place any point of an Earth-sized planet to a millimetre.
#pragma once

#include "globe/tiling.h"

namespace esker::globe {

// A vector's parts along each axis.
inline Vec3 along(const Compass& axes, Vec3 vector) {
  return {dot(vector, axes.east), dot(vector, axes.north), dot(vector, axes.up)};
}

// Metres east, north and up from a point of space.
struct Frame {
  Vec3 origin;
  Compass axes = Box().axes;

  // At height 0.
  static Frame at(const Tiling& tiling, Vec2 ground) { return {tiling.position(ground, 0), tiling.compass(ground)}; }

  // From and to space.
  Vec3 local(Vec3 point) const { return along(axes, point - origin); }
  Vec3 position(Vec3 point) const { return origin + axes.east * point.x + axes.north * point.y + axes.up * point.z; }

  Frame seen_from(const Frame& outer) const {
    return {outer.local(origin),
            {along(outer.axes, axes.east), along(outer.axes, axes.north), along(outer.axes, axes.up)}};
  }
};

}  // namespace esker::globe
