// Heights as the 24 bits of a PNG's colours, for web maps.
#pragma once

#include <string>

#include "core/raster.h"

namespace esker {

// height = lowest + (65536 red + 256 green + blue) / codes_a_metre
struct RgbEncoding {
  static constexpr double kHighestCode = 0xFFFFFF;

  double lowest = 0;
  double codes_a_metre = 1;

  Range range() const { return {lowest, lowest + kHighestCode / codes_a_metre}; }
};

inline constexpr RgbEncoding kTerrainRgb{-10000, 10};
inline constexpr RgbEncoding kTerrarium{-32768, 256};

// The bytes of a PNG. Heights outside the encoding's range are clipped. There must be no voids.
std::string encode_terrain_rgb(ConstView heights, const RgbEncoding& encoding);

}  // namespace esker
