// Recipes of one generator, and measures of what they build.
#pragma once

#include "core/rows.h"
#include "support/recipes.h"

namespace esker::test {

inline std::string one_layer(const std::string& op, const std::string& world, const std::string& keys) {
  return "[world]\n" + world + "\n[[layer]]\nop = \"" + op + "\"\n" + keys;
}

inline Range range_of(const Raster& land) { return statistics_of(land.view()).range; }

// The samples at every `step`-th column and row.
inline Raster thinned(const Raster& land, Index step) {
  Raster picked((land.width() - 1) / step + 1, (land.height() - 1) / step + 1);
  for (Index r = 0; r < picked.height(); ++r) {
    for (Index c = 0; c < picked.width(); ++c) picked(c, r) = land(step * c, step * r);
  }
  return picked;
}

// How sharply land that tiles bends across its edges, as a multiple of the sharpest line within it. A jump in height
// or in slope at the seam takes this well past 1.
inline double seam_of(const Raster& land) {
  const Index width = land.width() - 1;
  const Index height = land.height() - 1;
  std::vector<double> columns(width);
  std::vector<double> rows(height);
  for (Index r = 0; r < height; ++r) {
    for (Index c = 0; c < width; ++c) {
      columns[c] += std::abs(land((c + width - 1) % width, r) - 2 * land(c, r) + land((c + 1) % width, r));
      rows[r] += std::abs(land(c, (r + height - 1) % height) - 2 * land(c, r) + land(c, (r + 1) % height));
    }
  }
  const auto seam = [](const std::vector<double>& bends) {
    return std::max(bends.front(), bends.back()) / *std::max_element(bends.begin() + 1, bends.end() - 1);
  };
  return std::max(seam(columns), seam(rows));
}

}  // namespace esker::test
