// Shared by the parts of the GDAL module.
#pragma once

#include <cpl_conv.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include "formats/footprints.h"
#include "formats/gis.h"

namespace esker::gdal {

struct Release {
  void operator()(OGRSpatialReferenceH crs) const { OSRRelease(crs); }
};
using Crs = std::unique_ptr<std::remove_pointer_t<OGRSpatialReferenceH>, Release>;

// While it lives, what GDAL has to say on this thread comes here and is not printed, and no path that a file
// names leads GDAL to the network.
class Messages {
 public:
  Messages();
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;
  ~Messages();

  bool failed() const { return !failure_.empty(); }
  // The first failure, which is nearest the cause.
  const std::string& failure() const { return failure_; }
  // Whether libtiff passed over a tag that lies beyond the end of the file.
  bool lost_tag() const { return lost_tag_; }

 private:
  std::string failure_;
  bool lost_tag_ = false;
  CPLConfigOptionSetter no_remote_files_{"CPL_VSIL_CURL_ALLOWED_EXTENSIONS", ",", false};  // An empty list.
};

struct Close {
  void operator()(GDALDatasetH dataset) const;
};
using Dataset = std::unique_ptr<void, Close>;

// Null unless one of the allowed drivers can read it.
Dataset open_dataset(const std::filesystem::path& path);

std::string wkt_of(OGRSpatialReferenceH crs);
// None if it cannot be put in metres.
std::optional<StatedCrs> restate(OGRSpatialReferenceH stated);

Decoded open_reader(const std::filesystem::path& path, const GisOptions& options);
std::optional<StatedCrs> read_prj(const std::vector<std::string>& lines);
void begin_geotiff(const std::filesystem::path& draft, const std::filesystem::path& shown,
                   const HeightmapLayout& layout);
void copy_as_cog(const std::filesystem::path& plain, const std::filesystem::path& draft,
                 const std::filesystem::path& shown, int threads);
std::unique_ptr<Projection> open_projection(const std::string& crs, bool on_earth);
CoordinateSystem coordinate_system(const std::string& text);
std::string stereographic_crs(Vec2 centre, const std::string& datum_of);
bool same_crs(const std::string& a, const std::string& b);
void read_footprint_file(const FootprintRequest& request, const FootprintSink& take);
void read_geometry_file(const FootprintRequest& request, const std::vector<std::string>& properties,
                        const std::function<void(const Geometry&)>& take);
std::optional<PlateCarree> plate_carree(const std::string& wkt);
std::vector<std::string> names_in_zip(const std::filesystem::path& zip);
void unzip(const std::filesystem::path& zip, const std::string& name, std::ostream& out);

}  // namespace esker::gdal
