// What the GDAL module offers. It is built from gdal/, and loaded on first use.
#pragma once

#include "formats/footprints.h"
#include "formats/gis.h"

namespace esker {

struct GdalModule {
  // `path` is a regular file.
  Decoded (*open)(const std::filesystem::path& path, const GisOptions& options);
  std::optional<StatedCrs> (*crs_of_prj)(const std::vector<std::string>& lines);
  // Writes to `draft` all of a GeoTIFF but its tiles, as `fill_tiff` wants it. Messages name `shown`.
  void (*begin_geotiff)(const std::filesystem::path& draft, const std::filesystem::path& shown,
                        const HeightmapLayout& layout);
  // Adds overviews to the GeoTIFF `plain`, and copies it to `draft`.
  void (*copy_as_cog)(const std::filesystem::path& plain, const std::filesystem::path& draft,
                      const std::filesystem::path& shown, int threads);
  std::string (*esri_wkt)(const std::string& crs);
  std::unique_ptr<Projection> (*open_projection)(const std::string& crs, bool on_earth);
  // The request's path is a regular file.
  void (*read_footprints)(const FootprintRequest& request, const FootprintSink& take);
  void (*read_geometries)(const FootprintRequest& request, const std::vector<std::string>& properties,
                          const std::function<void(const Geometry&)>& take);
  CoordinateSystem (*coordinate_system)(const std::string& text);
  std::string (*stereographic_crs)(Vec2 centre, const std::string& datum_of);
  bool (*same_crs)(const std::string& a, const std::string& b);
  std::optional<PlateCarree> (*plate_carree)(const std::string& wkt);
  std::vector<std::string> (*names_in_zip)(const std::filesystem::path& zip);
  void (*unzip)(const std::filesystem::path& zip, const std::string& name, std::ostream& out);
};

// The module's one symbol. Call it once.
extern "C" [[gnu::visibility("default")]] const GdalModule* esker_start_gdal();

}  // namespace esker
