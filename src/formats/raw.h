// Bare little-endian samples: .r32 is float metres, and .r16 is codes.
#pragma once

#include "formats/reading.h"
#include "platform/file.h"

namespace esker {

// What the options leave open comes from the sidecar, the extension or the size.
std::unique_ptr<HeightmapReader> open_raw(const std::filesystem::path& path, const ReadOptions& options);
std::unique_ptr<HeightmapWriter> create_r16(const std::filesystem::path& path, const HeightmapLayout& layout);
std::unique_ptr<HeightmapWriter> create_r32(const std::filesystem::path& path, const HeightmapLayout& layout);

// Reads an open file that is laid out as .r16.
std::unique_ptr<HeightmapReader> read_codes(File file, HeightmapInfo info, Range range);
// Likewise, as .r32, with heights of `unit` metres.
std::unique_ptr<HeightmapReader> read_floats(File file, HeightmapInfo info, double unit = 1);

}  // namespace esker
