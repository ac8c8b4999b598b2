// Heights as 16-bit codes: 0 is the low end of a range and kTopCode its high end.
#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>

#include "core/geometry.h"

namespace esker {

inline constexpr double kTopCode = 65535;

// Writes two bytes a height: the nearest code, clipped, or 0 if the range is one height. A void has no code, and is an
// InputError that names `file`. `out` is at an even address.
void quantise(const float* heights, Index count, Range range, std::endian order, std::uint8_t* out,
              const std::filesystem::path& file);

inline float height_of(std::uint16_t code, Range range) { return float(range.low + range.span() * code / kTopCode); }

}  // namespace esker
