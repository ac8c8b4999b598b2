// Deflate (RFC 1951) for what is left of heights once each is predicted from its neighbour.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry.h"

namespace esker {

// The most bytes that deflate_residuals may touch for `size` bytes of input.
Index deflate_room(Index size);

// Writes blocks that refer to nothing before `in`, are not final, and end on a whole byte; returns their size. It looks
// for repeated strings only if they make up the share `worth_searching` of a sample. `workspace` only saves allocating.
Index deflate_residuals(std::span<const std::uint8_t> in, double worth_searching, std::uint8_t* out,
                        std::vector<std::uint8_t>& workspace);

// What makes a zlib stream (RFC 1950) of such blocks: deflate with a 32 KiB window; an empty final block and a
// checksum.
inline constexpr std::array<std::uint8_t, 2> kZlibHeader{0x78, 0x01};
inline std::array<std::uint8_t, 6> zlib_ending(std::uint32_t adler) {
  return {
      0x03, 0x00, std::uint8_t(adler >> 24), std::uint8_t(adler >> 16), std::uint8_t(adler >> 8), std::uint8_t(adler)};
}

}  // namespace esker
