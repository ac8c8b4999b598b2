// A slow, plain measure of a triangle surface against a raster.
#pragma once

#include <array>
#include <vector>

#include "core/raster.h"

namespace esker::test {

// x is the column and y the row, not necessarily whole; z is the height.
using Facet = std::array<std::array<double, 3>, 3>;

// The largest vertical distance at any sample, or infinity if some sample is under no triangle. Samples on the raster's
// border may lie a hair outside.
inline double distance_from(const std::vector<Facet>& facets, ConstView heights) {
  constexpr double kHair = 1e-4;
  const Index width = heights.width();
  std::vector<double> distances(heights.window.samples(), std::numeric_limits<double>::infinity());
  std::vector<double> depths(distances.size(), -kHair);  // How far inside its best triangle each sample is.
  for (const auto& [a, b, c] : facets) {
    const double area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    const auto low = [](double p, double q, double r) { return std::max<Index>(Index(std::min({p, q, r})), 0); };
    const auto high = [](double p, double q, double r) { return Index(std::ceil(std::max({p, q, r}))); };
    const Index left = low(a[0], b[0], c[0]);
    const Index right = std::min(high(a[0], b[0], c[0]), width - 1);
    const Index bottom = std::min(high(a[1], b[1], c[1]), heights.height() - 1);
    for (Index y = low(a[1], b[1], c[1]); y <= bottom; ++y) {
      for (Index x = left; x <= right; ++x) {
        const double u = ((double(x) - a[0]) * (c[1] - a[1]) - (double(y) - a[1]) * (c[0] - a[0])) / area;
        const double v = ((b[0] - a[0]) * (double(y) - a[1]) - (b[1] - a[1]) * (double(x) - a[0])) / area;
        const double depth = std::min(std::min(u, v), 1 - u - v);
        if (!(depth > depths[y * width + x])) continue;
        depths[y * width + x] = depth;
        distances[y * width + x] = std::abs(a[2] + u * (b[2] - a[2]) + v * (c[2] - a[2]) - heights(x, y));
      }
    }
  }
  return *std::ranges::max_element(distances);
}

}  // namespace esker::test
