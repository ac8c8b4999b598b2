// GeoTIFF and the other GIS formats, through the GDAL module.
#pragma once

#include "formats/heightmap.h"

namespace esker {

std::unique_ptr<HeightmapReader> open_gis(const std::filesystem::path& path);
std::unique_ptr<HeightmapWriter> create_geotiff(const std::filesystem::path& path, const HeightmapLayout& layout);
// Cloud-Optimized: with overviews, and all its tables at the start.
std::unique_ptr<HeightmapWriter> create_cog(const std::filesystem::path& path, const HeightmapLayout& layout);

// The text of a .prj file; empty if Esri's dialect cannot state `crs`.
std::string esri_wkt(const std::string& crs);

}  // namespace esker
