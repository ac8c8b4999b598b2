// Measures for the tests of craters, dunes and snow.
#pragma once

#include <fmt/format.h>

#include "core/maths.h"
#include "ops/formula.h"

namespace esker::test {

// A square world with its corner at the origin.
inline std::string square_world(double size, double cell, const std::string& layers, const std::string& keys = "") {
  return fmt::format("world = {{size = {}, resolution = {}{}}}\nlayer = [{}]\n", size, size / cell + 1, keys, layers);
}

// What a layer adds to ground with a closed form.
inline Raster laid_over(const Formula& ground, double size, double cell, const std::string& layer,
                        const std::string& keys = "") {
  Raster depth = build_with_formula(ground, square_world(size, cell, "{op = 'constant'}, " + layer, keys));
  for (Index r = 0; r < depth.height(); ++r) {
    for (Index c = 0; c < depth.width(); ++c) depth(c, r) -= float(ground(double(c) * cell, size - double(r) * cell));
  }
  return depth;
}

// Of the columns from `west` to `east`.
inline Statistics strip(const Raster& land, Index west, Index east) {
  return statistics_of(land.view().crop({west, 0, east - west + 1, land.height()}));
}

// East and north.
inline Vec2 rise_at(const Raster& z, Index c, Index r, double cell) {
  return Vec2{z(c + 1, r) - z(c - 1, r), z(c, r - 1) - z(c, r + 1)} * (0.5 / cell);
}

inline double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(std::size_t(share * double(values.size() - 1)));
}

}  // namespace esker::test
