#include "formats/gdal/module.h"

#include <cpl_conv.h>
#include <gdal_frmts.h>

#include <array>

#include "formats/gdal_module.h"

namespace esker {
namespace {

// Enough for a row of blocks of a file some 30,000 floats wide.
constexpr GIntBig kBlockCacheBytes = 48 << 20;

struct Driver {
  const char* name;
  void (*enrol)();
};

// Each reads local files only. No other is registered, but for the footprint reader's three, so GDAL cannot reach one
// through a mask or overview file either.
const Driver kDrivers[] = {
    {"GTiff", GDALRegister_GTiff},     {"HFA", GDALRegister_HFA},           {"DTED", GDALRegister_DTED},
    {"SRTMHGT", GDALRegister_SRTMHGT}, {"Leveller", GDALRegister_Leveller}, {"Terragen", GDALRegister_Terragen},
    {"GSBG", GDALRegister_GSBG},       {"GS7BG", GDALRegister_GS7BG},       {"BT", GDALRegister_BT},
    {"USGSDEM", GDALRegister_USGSDEM}, {"ENVI", GDALRegister_ENVI},         {"EHdr", GDALRegister_EHdr},
    {"netCDF", GDALRegister_netCDF},   {"PNG", GDALRegister_PNG},
};

std::string in_esri_dialect(const std::string& wkt) {
  const gdal::Messages ignored;
  const gdal::Crs crs(OSRNewSpatialReference(wkt.c_str()));
  const std::array<const char*, 2> options = {"FORMAT=WKT1_ESRI", nullptr};
  char* text = nullptr;
  if (crs) OSRExportToWktEx(crs.get(), &text, options.data());
  const std::unique_ptr<char, decltype(&VSIFree)> owner(text, VSIFree);
  return text != nullptr ? text : "";
}

}  // namespace

const GdalModule* esker_start_gdal() {
  static constexpr GdalModule kModule{
      gdal::open_reader,       gdal::read_prj,        gdal::begin_geotiff,       gdal::copy_as_cog,
      in_esri_dialect,         gdal::open_projection, gdal::read_footprint_file, gdal::coordinate_system,
      gdal::stereographic_crs, gdal::same_crs};
  CPLSetErrorHandler(CPLQuietErrorHandler);  // For GDAL's own threads.
  GDALSetCacheMax64(kBlockCacheBytes);
  OSRSetPROJEnableNetwork(0);
  for (const Driver& driver : kDrivers) driver.enrol();
  return &kModule;
}

namespace gdal {

Messages::Messages() {
  const auto keep = [](CPLErr level, CPLErrorNum /*number*/, const char* text) {
    auto& messages = *static_cast<Messages*>(CPLGetErrorHandlerUserData());
    if (level >= CE_Failure && !messages.failed()) messages.failure_ = text;
    messages.lost_tag_ |= std::string_view(text).find("IO error during reading of") != std::string_view::npos;
  };
  CPLPushErrorHandlerEx(keep, this);
}

Messages::~Messages() { CPLPopErrorHandler(); }

void Close::operator()(GDALDatasetH dataset) const {
  const Messages ignored;
  GDALClose(dataset);
}

Dataset open_dataset(const std::filesystem::path& path) {
  std::vector<const char*> allowed;
  for (const Driver& driver : kDrivers) allowed.push_back(driver.name);
  allowed.push_back(nullptr);
  // No driver takes an absolute path for a connection string.
  return Dataset(GDALOpenEx(std::filesystem::absolute(path).c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY, allowed.data(),
                            nullptr, nullptr));
}

}  // namespace gdal
}  // namespace esker
