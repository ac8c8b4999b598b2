// PNG: heightmaps as 16-bit grey, and pictures.
#pragma once

#include "core/image.h"
#include "formats/heightmap.h"
#include "formats/terrain_rgb.h"

namespace esker {

// Takes any kind of PNG. It decodes the whole file now, into a temporary one.
std::unique_ptr<HeightmapReader> open_png(const std::filesystem::path& path,
                                          const std::optional<RgbEncoding>& colours = {});
std::unique_ptr<HeightmapWriter> create_png(const std::filesystem::path& path, const HeightmapLayout& layout);

// 8-bit RGB. The file appears whole or not at all.
void write_png(const std::filesystem::path& path, const Image& image);
// The same bytes, in memory.
std::string encode_png(const Image& image);

}  // namespace esker
