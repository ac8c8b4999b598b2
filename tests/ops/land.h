// Measures of land built on a world that has its corner at the origin and one sample a metre.
#pragma once

#include <numeric>

#include "core/raster.h"

namespace esker::test {

inline float height_at(const Raster& land, Index x, Index y) { return land(x, land.height() - 1 - y); }

inline double volume(const Raster& land) { return std::accumulate(land.samples().begin(), land.samples().end(), 0.0); }

// The largest of measure(x, y, height) over all samples.
inline double largest(const Raster& land, auto measure) {
  double most = 0;
  for (Index y = 0; y < land.height(); ++y) {
    for (Index x = 0; x < land.width(); ++x) {
      const double value = measure(double(x), double(y), double(height_at(land, x, y)));
      if (std::isnan(value)) return value;
      most = std::max(most, value);
    }
  }
  return most;
}

// The largest second difference. Halving the spacing quarters it on smooth land, but only halves it at a crease.
inline double largest_kink(const Raster& land) {
  double most = 0;
  for (Index r = 1; r + 1 < land.height(); ++r) {
    for (Index c = 1; c + 1 < land.width(); ++c) {
      const double twice = 2.0 * land(c, r);
      most = std::max(
          {most, std::abs(land(c - 1, r) - twice + land(c + 1, r)), std::abs(land(c, r - 1) - twice + land(c, r + 1))});
    }
  }
  return most;
}

// 0 to 1 as t goes from 0 to 1.
inline double ease(double t) { return t <= 0 ? 0 : t >= 1 ? 1 : 3 * t * t - 2 * t * t * t; }

}  // namespace esker::test
