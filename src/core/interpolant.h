// Interpolation at one point between samples, by the curve of core/resample.h.
#pragma once

#include <array>

#include "core/resample.h"

namespace esker {

class Interpolant {
 public:
  // A point needs this many samples west and north of its cell, and this many more than its cells along each side.
  static constexpr Index kBefore = kKernelRadius - 1;
  static constexpr Index kApron = 2 * kKernelRadius - 1;

  static constexpr Index kTaps = 2 * kKernelRadius;
  using Weights = std::array<float, kTaps>;

  // The point's place in its cell, from 0 to 1 east and south.
  explicit Interpolant(Vec2 share) : across_(weights(float(share.x))), down_(weights(float(share.y))) {}

  // `corner` is the cell's north-west sample. The sum is of differences, so level ground stays exactly level.
  float operator()(const float* corner, Index stride) const {
    return *corner + along(across_, down_columns(down_, corner, stride));
  }

  // Its two passes, for points that share a row or a column.
  static Weights down_columns(const Weights& down, const float* corner, Index stride) {
    Weights columns{};
    for (Index r = 0; r < kTaps; ++r) {
      const float* row = corner + (r - kBefore) * stride - kBefore;
      for (Index c = 0; c < kTaps; ++c) columns[c] += down[r] * (row[c] - *corner);
    }
    return columns;
  }
  static float along(const Weights& across, const Weights& columns) {
    float sum = 0;
    for (Index c = 0; c < kTaps; ++c) sum += across[c] * columns[c];
    return sum;
  }

  // interpolation_kernel at all six samples, from the quintic Hermite basis for the slope and curvature at each end.
  static Weights weights(float t) {
    const float s = 1 - t;
    const float near = s * s * s;
    const float far = t * t * t;
    const float slope = near * t * (1 + 3 * t) * (1.0F / 12);
    const float bend = near * t * t * (1.0F / 24);
    const float far_slope = -far * s * (1 + 3 * s) * (1.0F / 12);
    const float far_bend = far * s * s * (1.0F / 24);
    return {slope - bend,
            16 * bend - 8 * slope + far_slope - far_bend,
            near * (1 + t * (3 + 6 * t)) - 30 * bend + 16 * far_bend - 8 * far_slope,
            far * (1 + s * (3 + 6 * s)) - 30 * far_bend + 16 * bend + 8 * slope,
            16 * far_bend + 8 * far_slope - slope - bend,
            -far_slope - far_bend};
  }

 private:
  Weights across_;
  Weights down_;
};

}  // namespace esker
