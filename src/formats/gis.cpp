#include "formats/gis.h"

#include "core/parallel.h"
#include "formats/gdal_module.h"
#include "formats/tiff_tiles.h"
#include "platform/module.h"
#include "platform/output_file.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

const GdalModule& gdal() {
  static const GdalModule* const module = [] {
    void* start = module_symbol(ESKER_GDAL_MODULE, "esker_start_gdal", "GIS formats need GDAL");
    return reinterpret_cast<decltype(&esker_start_gdal)>(start)();
  }();
  return *module;
}

FootprintRequest readable(const FootprintRequest& request) {
  const fs::path path = request.path.text;
  try {
    refuse_virtual(path);
    if (File::open(path).size() == 0) throw unreadable(path, "it is empty");
    return with_utf16_decoded(request);
  } catch (const InputError& error) {
    throw InputError(request.path.where, error.cause(), error.hint());
  }
}

std::unique_ptr<HeightmapWriter> geotiff_in(OutputFile& file, const HeightmapLayout& layout) {
  gdal().begin_geotiff(file.draft_path(), file.path(), layout);
  return fill_tiff(file, layout.columns, layout.rows);
}

class GeoTiffOutput final : public HeightmapWriter {
 public:
  GeoTiffOutput(const fs::path& path, const HeightmapLayout& layout)
      : file_(path), writer_(geotiff_in(file_, layout)) {}

  void write(ConstView rows) override { writer_->write(rows); }
  void commit() override {
    writer_->commit();
    file_.commit();
  }

 private:
  OutputFile file_;
  std::unique_ptr<HeightmapWriter> writer_;
};

// Overviews come first in the file, so the samples wait in a second draft, which is never committed.
class CogOutput final : public HeightmapWriter {
 public:
  CogOutput(const fs::path& path, const HeightmapLayout& layout)
      : file_(path), plain_(path), writer_(geotiff_in(plain_, layout)) {}

  void write(ConstView rows) override { writer_->write(rows); }
  void commit() override {
    writer_->commit();
    gdal().copy_as_cog(plain_.draft_path(), file_.draft_path(), file_.path(), thread_count());
    file_.commit();
  }

 private:
  OutputFile file_;
  OutputFile plain_;
  std::unique_ptr<HeightmapWriter> writer_;
};

}  // namespace

void refuse_virtual(const fs::path& path) {
  if (path.string().starts_with("/vsi") || path.string().find("://") != std::string::npos) {
    throw InputError(path.string() + " is a URL or a virtual path, and only plain files are allowed",
                     "download or unpack the file first");
  }
}

std::unique_ptr<HeightmapReader> open_gis(const fs::path& path, const GisOptions& options) {
  refuse_virtual(path);
  // A connection string is no file, and stops here.
  if (File::open(path).size() == 0) throw unreadable(path, "it is empty");
  return vet(gdal().open(path, options), path);
}

std::optional<StatedCrs> crs_of_prj(const std::vector<std::string>& lines) { return gdal().crs_of_prj(lines); }

std::unique_ptr<HeightmapWriter> create_geotiff(const fs::path& path, const HeightmapLayout& layout) {
  refuse_virtual(path);
  return std::make_unique<GeoTiffOutput>(path, layout);
}

std::unique_ptr<HeightmapWriter> create_cog(const fs::path& path, const HeightmapLayout& layout) {
  refuse_virtual(path);
  return std::make_unique<CogOutput>(path, layout);
}

std::unique_ptr<Projection> open_projection(const std::string& crs, bool on_earth) {
  return gdal().open_projection(crs, on_earth);
}

CoordinateSystem coordinate_system(const std::string& text) { return gdal().coordinate_system(text); }

std::string stereographic_crs(Vec2 centre, const std::string& datum_of) {
  return gdal().stereographic_crs(centre, datum_of);
}

bool same_crs(const std::string& a, const std::string& b) {
  return a == b || (!a.empty() && !b.empty() && gdal().same_crs(a, b));
}

bool is_web_mercator(const std::string& wkt) {
  return wkt.find("Pseudo-Mercator") != std::string::npos || wkt.find("Pseudo Mercator") != std::string::npos;
}

// It is the first quoted text.
std::string crs_name(const std::string& wkt) {
  const std::size_t quote = wkt.find('"');
  if (quote == std::string::npos) return wkt.empty() ? "no coordinate system" : wkt;
  return wkt.substr(quote + 1, wkt.find('"', quote + 1) - quote - 1);
}

void read_footprints(const FootprintRequest& request, const FootprintSink& take) {
  const FootprintRequest decoded = readable(request);
  gdal().read_footprints(decoded, take);
}

void read_geometries(const FootprintRequest& request, const std::vector<std::string>& properties,
                     const std::function<void(const Geometry&)>& take) {
  const FootprintRequest decoded = readable(request);
  gdal().read_geometries(decoded, properties, take);
}

std::optional<PlateCarree> plate_carree(const std::string& wkt) { return gdal().plate_carree(wkt); }

std::vector<std::string> names_in_zip(const fs::path& zip) {
  refuse_virtual(zip);
  return gdal().names_in_zip(zip);
}

void unzip(const fs::path& zip, const std::string& name, std::ostream& out) { gdal().unzip(zip, name, out); }

std::string esri_wkt(const std::string& crs) { return gdal().esri_wkt(crs); }

}  // namespace esker
