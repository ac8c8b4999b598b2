// From the samples of one level to those of the next.
#pragma once

#include "ops/erode/physical/segments.h"

namespace esker::erosion::physical {

// Doubles the planes of a patch, for the part `source` of it.
class Enlarger {
 public:
  Enlarger(const Window& window, const Window& source, const Warp& warp) : window_(window), source_(source) {
    const auto in_finer_cells = [&](const Plane& offsets) {
      Plane fine = doubled(cropped(offsets, warp.window, source));
      fine.shape().each_cell([offset = fine.data()](Index i) { offset[i] *= 2; });
      return fine;
    };
    warp_ = {doubled(source), in_finer_cells(warp.east), in_finer_cells(warp.south)};
  }

  Plane smoothly(const Plane& plane) const { return doubled(cropped(plane, window_, source_)); }
  Plane warped(const Plane& plane) const {
    return displaced(cropped(plane, window_, source_), warp_.east, warp_.south);
  }
  // For a distance from an edge. Far outside it stops falling, or interpolation would overshoot into new valleys.
  Plane distance(const Plane& plane, float farthest, bool warps) const {
    Plane near = cropped(plane, window_, source_);
    near.shape().each_cell([d = near.data(), farthest](Index i) { d[i] = greater(d[i], -farthest); });
    return warps ? displaced(near, warp_.east, warp_.south) : doubled(near);
  }
  // Each sample takes the largest of the one, two or four that it lies between.
  Plane largest(const Plane& plane) const {
    const Plane part = cropped(plane, window_, source_);
    Plane result(warp_.east.shape());
    const Shape shape = result.shape();
    for (Index y = 0; y < shape.height; ++y) {
      const float* north = part.data() + y / 2 * source_.width;
      const float* south = part.data() + (y + 1) / 2 * source_.width;
      for (Index x = 0; x < shape.width; ++x) {
        result[y * shape.width + x] =
            greater(greater(north[x / 2], north[(x + 1) / 2]), greater(south[x / 2], south[(x + 1) / 2]));
      }
    }
    return result;
  }

 private:
  Window window_;
  Window source_;
  Warp warp_;
};

}  // namespace esker::erosion::physical
