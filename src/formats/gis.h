// GeoTIFF and the other GIS formats, through the GDAL module.
#pragma once

#include "formats/heightmap.h"

namespace esker {

std::unique_ptr<HeightmapReader> open_gis(const std::filesystem::path& path);
std::unique_ptr<HeightmapWriter> create_geotiff(const std::filesystem::path& path, const HeightmapLayout& layout);

}  // namespace esker
