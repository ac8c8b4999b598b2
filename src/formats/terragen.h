// Terragen's .ter: 16-bit heights in units of a square cell. A sidecar gives its place.
#pragma once

#include "formats/heightmap.h"

namespace esker {

// By GDAL, so it takes Leveller's .ter too.
std::unique_ptr<HeightmapReader> open_terragen(const std::filesystem::path& path);
FilePlan plan_terragen(const std::filesystem::path& path, const HeightmapLayout& layout);
std::unique_ptr<HeightmapWriter> create_terragen(const std::filesystem::path& path, const HeightmapLayout& layout);

}  // namespace esker
