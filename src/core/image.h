// A picture for people to look at.
#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry.h"

namespace esker {

// sRGB.
struct Rgb {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  friend bool operator==(Rgb, Rgb) = default;
};

// Row-major, from the top left.
struct Image {
  Index width = 0;
  Index height = 0;
  std::vector<Rgb> pixels;

  Image() = default;
  Image(Index columns, Index rows, Rgb color = {}) : width(columns), height(rows), pixels(columns * rows, color) {}

  Rgb& operator()(Index x, Index y) { return pixels[y * width + x]; }
  Rgb operator()(Index x, Index y) const { return pixels[y * width + x]; }
};

}  // namespace esker
