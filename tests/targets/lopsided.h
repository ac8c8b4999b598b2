// A terrain for exporters' tests: no mirror or turn maps it onto itself, and part of it lies below zero.
#pragma once

#include "support/recipes.h"
#include "targets/consumers/consumer.h"

namespace esker::test {

// 1200 m east by 600 m north, with five materials: one more than an RGBA image holds.
inline std::string lopsided(const std::string& world = "size = [1200, 600]") {
  return "[world]\n" + world + R"(
[[layer]]
op = "noise"
wavelength = 900
amplitude = 300
octaves = 3
[[field.high]]
op = "height"
between = [0, 9000]
[[field.a]]
op = "noise"
wavelength = 500
amplitude = 2
octaves = 1
[[field.b]]
op = "noise"
wavelength = 300
amplitude = 1
octaves = 1
[[material]]
name = "grass"
color = "#5d7a3a"
[[material]]
name = "rock"
mask = "high"
[[material]]
name = "sand"
mask = "a"
[[material]]
name = "mud"
mask = ["b", "!a"]
[[material]]
name = "snow"
color = "#ffffff"
mask = ["high", "b"]
)";
}

// A material's exact share of each sample, 0 to 1.
inline Raster exact_weights(const Terrain& terrain, std::size_t material, const Grid& grid, const Window& window) {
  Raster weights = terrain.materials()[material].cover.read(grid, window);
  for (std::size_t later = material + 1; later < terrain.materials().size(); ++later) {
    const Raster cover = terrain.materials()[later].cover.read(grid, window);
    for (std::size_t i = 0; i < cover.samples().size(); ++i) weights.samples()[i] *= 1 - cover.samples()[i];
  }
  return weights;
}

template <class Value>
Value setting(const ConsumerReport& report, const std::string& key) {
  for (const ImportSetting& each : report.settings) {
    if (each.key == key) return std::get<Value>(each.value);
  }
  throw std::out_of_range("the report has no " + key);
}

}  // namespace esker::test
