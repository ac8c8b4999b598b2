#include "formats/gdal/vector_file.h"

#include <array>
#include <fstream>
#include <mutex>
#include <sstream>

#include "core/text.h"
#include "formats/gdal/geojson_types.h"
#include "platform/symbols.h"

namespace esker::gdal {
namespace {

constexpr auto kExampleCrs = R"(such as crs = "EPSG:32616")";

std::optional<OGRSpatialReference> crs_named(const std::string& name) {
  OGRSpatialReference crs;
  const auto* no_files_or_links = OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get();
  if (crs.SetFromUserInput(name.c_str(), no_files_or_links) != OGRERR_NONE) return std::nullopt;
  return crs;
}

// A GeoPackage has a placeholder for "none".
bool is_stated(const OGRSpatialReference* crs) {
  return crs != nullptr && !crs->IsEmpty() && crs->IsLocal() == 0 &&
         (crs->GetName() == nullptr || !lowercase(crs->GetName()).starts_with("undefined"));
}

}  // namespace

CPLJSONObject parsed(const char* native) {
  CPLJSONDocument document;
  return native != nullptr && document.LoadMemory(std::string(native)) ? document.GetRoot() : CPLJSONObject();
}

VectorFile::VectorFile(const FootprintRequest& request, std::string conversion)
    : request_(request), conversion_(std::move(conversion)) {
  open();
}

std::string VectorFile::remedy(const char* with_crs) const {
  return conversion_.empty() ? fmt::format("{}, {}", with_crs, kExampleCrs) : conversion_;
}

InputError VectorFile::damaged(const Messages& messages) const {
  return {request_.path.where, fmt::format("cannot read {}: it is cut off, corrupt or incomplete", path()),
          "GDAL says: " + messages.failure()};
}

void VectorFile::open() {
  static std::once_flag registered;
  std::call_once(registered, [] {
    // By name, since a build of GDAL may lack some.
    for (const char* name : {"RegisterOGRGeoJSON", "RegisterOGRGeoPackage", "RegisterOGRShape", "RegisterOGROSM"}) {
      if (const auto enrol = find_function(name)) enrol();
    }
  });
  std::array<const char*, 5> drivers = {"GeoJSON", "GPKG", "ESRI Shapefile", "OSM", nullptr};
  if (!conversion_.empty()) drivers[1] = nullptr;
  // The OSM driver's own index needs nodes in the order of their ids, which editors do not keep.
  const std::array<const char*, 4> options = {"@DATE_AS_STRING=YES", "@NATIVE_DATA=YES", "@USE_CUSTOM_INDEXING=NO",
                                              nullptr};
  const Messages messages;
  if (!request_.decoded.empty()) copy_.emplace(request_.decoded, path());
  dataset_.reset(
      GDALOpenEx(opened_path().c_str(), GDAL_OF_VECTOR | GDAL_OF_READONLY, drivers.data(), options.data(), nullptr));
  if (dataset_ ? driver() == "GeoJSON" : std::filesystem::is_regular_file(path())) refuse_mistyped_features();
  if (!dataset_ && messages.failed()) throw damaged(messages);
  if (!dataset_ && !conversion_.empty()) {
    throw InputError(request_.path.where, fmt::format("cannot read {}: it is not GeoJSON", path()), conversion_);
  }
  if (!dataset_) {
    throw InputError(request_.path.where,
                     fmt::format("cannot read {}: it is not GeoJSON, a GeoPackage, a shapefile, .osm or .pbf", path()),
                     "unpack it, save text as UTF-8, or convert another format with ogr2ogr");
  }
  // GDAL goes on as if the file stated none, which in GeoJSON means WGS84.
  unknown_crs_ = messages.failure().find("crs not found") != std::string::npos;
}

void VectorFile::refuse_mistyped_features() const {
  std::ifstream file(path());
  std::istringstream decoded(request_.decoded);
  if (const auto feature = first_mistyped_feature(copy_ ? static_cast<std::istream&>(decoded) : file)) {
    throw mistyped(*feature);
  }
}

InputError VectorFile::mistyped(GIntBig feature) const {
  return {request_.path.where, fmt::format(R"(the "type" of feature {} in {} is not "Feature")", feature, path()),
          R"(give every feature "type": "Feature", in that letter case)"};
}

// None if the file's numbers are ground coordinates.
std::optional<OGRSpatialReference> VectorFile::source_crs(OGRLayer& layer) const {
  const FootprintRequest::Choice& chosen = request_.crs;
  if (lowercase(chosen.text) == kWorldCrs) return std::nullopt;
  if (!chosen.text.empty()) {
    if (auto crs = crs_named(chosen.text)) return crs;
    throw InputError(chosen.where, fmt::format("\"{}\" is no known coordinate system", chosen.text),
                     fmt::format("give a code, {}, or WKT, a PROJ string or \"{}\"", kExampleCrs, kWorldCrs));
  }
  const CPLJSONObject members = parsed(layer.GetMetadataItem("NATIVE_DATA", "NATIVE_DATA"));
  const std::string name = members.GetString("crs/properties/name", members.GetString("crs"));
  if (auto crs = name.empty() ? std::nullopt : crs_named(name)) return crs;
  if (offline_.asked() || unknown_crs_ || !name.empty()) {
    throw InputError(request_.path.where,
                     fmt::format("the coordinate system of {} is {}", path(),
                                 offline_.asked() ? "a link, and links are not followed" : "not known"),
                     remedy("state it here"));
  }
  if (const OGRSpatialReference* own = layer.GetSpatialRef(); is_stated(own)) return *own;
  if (!request_.planet) return std::nullopt;
  throw InputError(request_.path.where, fmt::format("{} states no coordinate system", path()),
                   fmt::format("add one, {}, or crs = \"{}\" for longitude and latitude", kExampleCrs, kWorldCrs));
}

OGRSpatialReference VectorFile::ground_crs(const OGRSpatialReference& source) const {
  OGRSpatialReference ground;
  if (request_.planet) {
    // Another planet's degrees are those of the file's own datum.
    if (*request_.planet == Ellipsoid::wgs84() && std::abs(source.GetSemiMajor() / SRS_WGS84_SEMIMAJOR - 1) < 0.005) {
      ground.SetWellKnownGeogCS("WGS84");
    } else {
      ground.CopyGeogCSFrom(&source);
    }
  } else if (request_.world_crs.empty()) {
    throw InputError(
        request_.crs.where,
        fmt::format("{} is in {}, and this flat world has no coordinate system to put it in", path(),
                    source.IsGeographic() != 0 ? "longitude and latitude" : "a map projection"),
        fmt::format("use a [planet], or import a georeferenced heightmap first; if its numbers are this world's "
                    "metres, write crs = \"{}\"",
                    kWorldCrs));
  } else {
    ground.importFromWkt(request_.world_crs.c_str());
  }
  return ground;
}

Transform VectorFile::choose_transform(OGRLayer& layer) const {
  const Messages messages;
  std::optional<OGRSpatialReference> source = source_crs(layer);
  if (!source) return nullptr;
  OGRSpatialReference ground = ground_crs(*source);
  for (OGRSpatialReference* crs : {&*source, &ground}) {
    crs->DemoteTo2D(nullptr);
    // All these formats put east first, whatever the system's own order.
    crs->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  }
  if (source->IsSame(&ground) != 0) return nullptr;
  Transform transformation(OGRCreateCoordinateTransformation(&*source, &ground));
  if (!transformation) {
    throw InputError(request_.crs.where,
                     fmt::format("the coordinate system of {} cannot be tied to this world's", path()),
                     remedy("state another"));
  }
  return transformation;
}

}  // namespace esker::gdal
