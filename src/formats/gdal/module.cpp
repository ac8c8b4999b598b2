#include "formats/gdal/module.h"

#include <cpl_conv.h>

#include <array>

#include "formats/gdal_module.h"

#include "platform/symbols.h"

namespace esker {
namespace {

// Enough for a row of blocks of a file some 30,000 floats wide.
constexpr GIntBig kBlockCacheBytes = 48 << 20;

// No other is registered, but for the footprint reader's four, so GDAL cannot reach one through a mask or overview
// file either. The last two come last because they take any file that has a .hdr beside it.
constexpr std::array kDrivers = {"GTiff", "HFA",     "DTED",   "SRTMHGT", "Leveller", "Terragen", "GSBG", "GS7BG",
                                 "BT",    "USGSDEM", "netCDF", "PNG",     "JPEG",     "BMP",      "WEBP", "TGA",
                                 "AIG",   "PDS",     "PDS4",   "ISIS3",   "ISIS2",    "ENVI",     "EHdr"};

// By name, since a build of GDAL may lack any driver, or keep it in a plugin.
void register_driver(const std::string& name) {
  if (const auto built_in = find_function(("GDALRegister_" + (name == "AIG" ? "AIGrid" : name)).c_str())) {
    built_in();
    return;
  }
#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 9, 0)
  GDALRegisterPlugin(name.c_str());
#endif
}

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
  static constexpr GdalModule kModule{gdal::open_reader,
                                      gdal::read_prj,
                                      gdal::begin_geotiff,
                                      gdal::copy_as_cog,
                                      in_esri_dialect,
                                      gdal::open_projection,
                                      gdal::read_footprint_file,
                                      gdal::read_geometry_file,
                                      gdal::coordinate_system,
                                      gdal::stereographic_crs,
                                      gdal::same_crs,
                                      gdal::plate_carree,
                                      gdal::names_in_zip,
                                      gdal::unzip};
  CPLSetErrorHandler(CPLQuietErrorHandler);  // For GDAL's own threads.
  GDALSetCacheMax64(kBlockCacheBytes);
  OSRSetPROJEnableNetwork(0);
  for (const char* name : kDrivers) register_driver(name);
  return &kModule;
}

namespace gdal {

Messages::Messages() {
  const auto keep = [](CPLErr level, CPLErrorNum /*number*/, const char* text) {
    auto& messages = *static_cast<Messages*>(CPLGetErrorHandlerUserData());
    // libjpeg only warns of a file that is cut off.
    const bool failure = level >= CE_Failure || std::string_view(text).find("remature end") != std::string_view::npos;
    if (failure && !messages.failed()) messages.failure_ = text;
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
  std::vector<const char*> allowed(kDrivers.begin(), kDrivers.end());
  allowed.push_back(nullptr);
  // No driver takes an absolute path for a connection string.
  return Dataset(GDALOpenEx(std::filesystem::absolute(path).c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY, allowed.data(),
                            nullptr, nullptr));
}

}  // namespace gdal
}  // namespace esker
