// Writes Esri's ASCII grid, with a .prj beside it if there is a coordinate system. GDAL reads it.
#pragma once

#include "formats/heightmap.h"

namespace esker {

FilePlan plan_ascii_grid(const std::filesystem::path& path, const HeightmapLayout& layout);
std::unique_ptr<HeightmapWriter> create_ascii_grid(const std::filesystem::path& path, const HeightmapLayout& layout);

}  // namespace esker
