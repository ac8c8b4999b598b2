#include <cpl_conv.h>
#include <fmt/format.h>

#include <array>

#include "core/error.h"
#include "formats/gdal/module.h"
#include "formats/tiff_tiles.h"

namespace esker::gdal {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxThreads = 16;  // Each holds tiles and a compressor.

// Stops GDAL on this thread from putting what a GeoTIFF cannot hold in an .aux.xml file.
class NoSideFiles {
 public:
  NoSideFiles() { CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO"); }
  NoSideFiles(const NoSideFiles&) = delete;
  NoSideFiles& operator=(const NoSideFiles&) = delete;
  ~NoSideFiles() { CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", nullptr); }
};

}  // namespace

void begin_geotiff(const fs::path& draft, const fs::path& shown, const HeightmapLayout& layout) {
  const NoSideFiles no_side_files;
  const Messages messages;
  const auto cannot_write = [&](const std::string& why) { return "cannot write " + shown.string() + ": " + why; };
  const auto check = [&](bool succeeded) {
    if (!succeeded || messages.failed()) throw SystemError(cannot_write(messages.failure()), "the disk may be full");
  };
  const std::string width = fmt::format("BLOCKXSIZE={}", kTiffTileSide);
  const std::string height = fmt::format("BLOCKYSIZE={}", kTiffTileSide);
  const std::array<const char*, 9> options = {"TILED=YES",        width.c_str(),      height.c_str(),
                                              "COMPRESS=DEFLATE", "PREDICTOR=3",      "ENDIANNESS=LITTLE",
                                              "SPARSE_OK=YES",    "BIGTIFF=IF_SAFER", nullptr};
  Dataset dataset(GDALCreate(GDALGetDriverByName("GTiff"), draft.c_str(), int(layout.columns), int(layout.rows), 1,
                             GDT_Float32, options.data()));
  check(dataset != nullptr);

  // A sample is a pixel's centre, so the corner lies half a cell outside.
  const auto& [origin, size] = layout.extent;
  const Vec2 cell = layout.spacing;
  std::array<double, 6> transform = {origin.x - cell.x / 2, cell.x, 0, origin.y + size.y + cell.y / 2, 0, -cell.y};
  check(GDALSetGeoTransform(dataset.get(), transform.data()) == CE_None);
  check(GDALSetRasterNoDataValue(GDALGetRasterBand(dataset.get(), 1), kVoid) == CE_None);
  if (!layout.crs.empty()) {
    const Crs crs(OSRNewSpatialReference(layout.crs.c_str()));
    if (!crs) throw InputError(cannot_write("its coordinate system is not valid WKT"));
    check(GDALSetSpatialRef(dataset.get(), crs.get()) == CE_None);
  }
  GDALClose(dataset.release());
  check(true);

  const Dataset written = open_dataset(draft);
  check(written != nullptr && !messages.lost_tag());
  if (!layout.crs.empty() && GDALGetSpatialRef(written.get()) == nullptr) {
    throw InputError(cannot_write("GeoTIFF cannot state this coordinate system"), "write .r32, whose sidecar can");
  }
}

// COPY_SRC_OVERVIEWS is how GDAL's own COG driver lays a file out. That driver would want named temporary files.
void copy_as_cog(const fs::path& plain, const fs::path& draft, const fs::path& shown, int threads) {
  const NoSideFiles no_side_files;
  const Messages messages;
  const auto check = [&](bool succeeded) {
    if (succeeded && !messages.failed()) return;
    throw SystemError("cannot write " + shown.string() + ": " + messages.failure(), "the disk may be full");
  };
  const std::string thread_option = fmt::format("NUM_THREADS={}", std::min(threads, kMaxThreads));
  const std::array<const char*, 2> open_options = {thread_option.c_str(), nullptr};
  const Dataset source(
      GDALOpenEx(fs::absolute(plain).c_str(), GDAL_OF_RASTER | GDAL_OF_UPDATE, nullptr, open_options.data(), nullptr));
  check(source != nullptr);
  const Index side = std::max(GDALGetRasterXSize(source.get()), GDALGetRasterYSize(source.get()));
  std::vector<int> factors;
  for (int factor = 1; ceil_div(side, factor) > kTiffTileSide; factor *= 2) factors.push_back(2 * factor);
  check(factors.empty() || GDALBuildOverviews(source.get(), "AVERAGE", int(factors.size()), factors.data(), 0, nullptr,
                                              nullptr, nullptr) == CE_None);
  const std::array<const char*, 8> options = {
      "TILED=YES",        "COMPRESS=DEFLATE",       "PREDICTOR=3",         "ZLEVEL=1",
      "BIGTIFF=IF_SAFER", "COPY_SRC_OVERVIEWS=YES", thread_option.c_str(), nullptr};
  GDALDatasetH copy =
      GDALCreateCopy(GDALGetDriverByName("GTiff"), draft.c_str(), source.get(), 0, options.data(), nullptr, nullptr);
  if (copy != nullptr) GDALClose(copy);
  check(copy != nullptr);
}

}  // namespace esker::gdal
