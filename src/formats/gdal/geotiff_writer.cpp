#include <cpl_conv.h>
#include <fmt/format.h>

#include <array>

#include "core/error.h"
#include "formats/gdal/module.h"

namespace esker::gdal {
namespace {

namespace fs = std::filesystem;

constexpr Index kTileSide = 256;
constexpr int kMaxThreads = 16;  // Each holds tiles and a compressor.

// Stops GDAL on this thread from putting what a GeoTIFF cannot hold in an .aux.xml file.
class NoSideFiles {
 public:
  NoSideFiles() { CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO"); }
  NoSideFiles(const NoSideFiles&) = delete;
  NoSideFiles& operator=(const NoSideFiles&) = delete;
  ~NoSideFiles() { CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", nullptr); }
};

// Tiles go straight to the file, in order and past the block cache, so the bytes depend on the heights alone.
class GeoTiffWriter final : public HeightmapWriter {
 public:
  GeoTiffWriter(fs::path draft, fs::path shown, const HeightmapLayout& layout, int threads)
      : draft_(std::move(draft)), shown_(std::move(shown)), layout_(layout) {
    const NoSideFiles no_side_files;
    const Messages messages;
    const std::string thread_option = fmt::format("NUM_THREADS={}", std::min(threads, kMaxThreads));
    const std::array<const char*, 7> options = {"TILED=YES",        "COMPRESS=DEFLATE",    "PREDICTOR=3", "ZLEVEL=1",
                                                "BIGTIFF=IF_SAFER", thread_option.c_str(), nullptr};
    dataset_.reset(GDALCreate(GDALGetDriverByName("GTiff"), draft_.c_str(), int(layout.columns), int(layout.rows), 1,
                              GDT_Float32, options.data()));
    check(dataset_ != nullptr, messages);
    band_ = GDALGetRasterBand(dataset_.get(), 1);

    // A sample is a pixel's centre, so the corner lies half a cell outside.
    const auto& [origin, size] = layout.extent;
    const Vec2 cell = layout.spacing;
    std::array<double, 6> transform = {origin.x - cell.x / 2, cell.x, 0, origin.y + size.y + cell.y / 2, 0, -cell.y};
    check(GDALSetGeoTransform(dataset_.get(), transform.data()) == CE_None, messages);
    check(GDALSetRasterNoDataValue(band_, kVoid) == CE_None, messages);
    if (!layout.crs.empty()) {
      const Crs crs(OSRNewSpatialReference(layout.crs.c_str()));
      if (!crs) throw InputError(cannot_write("its coordinate system is not valid WKT"));
      check(GDALSetSpatialRef(dataset_.get(), crs.get()) == CE_None, messages);
    }
  }

  ~GeoTiffWriter() override {
    const NoSideFiles no_side_files;
    dataset_.reset();
  }

  void write(ConstView rows) override {
    rows.window = {0, received_, rows.width(), rows.height()};
    while (received_ < rows.window.end_row()) {
      const Index top = received_ / kTileSide * kTileSide;
      const Window strip{0, top, layout_.columns, std::min(kTileSide, layout_.rows - top)};
      const Window part = overlap(strip, rows.window);
      received_ = part.end_row();
      if (part == strip) {
        write_strip(rows.crop(strip));
        continue;
      }
      if (part.row == top) held_ = Raster(strip);
      copy(rows.crop(part), held_.view().crop(part));
      if (received_ == strip.end_row()) write_strip(held_.view());
    }
  }

  void commit() override {
    const NoSideFiles no_side_files;
    const Messages messages;
    GDALClose(dataset_.release());
    check(true, messages);
    const Dataset written = open_dataset(draft_);
    check(written != nullptr && !messages.lost_tag(), messages);
    if (!layout_.crs.empty() && GDALGetSpatialRef(written.get()) == nullptr) {
      throw InputError(cannot_write("GeoTIFF cannot state this coordinate system"), "write .r32, whose sidecar can");
    }
  }

 private:
  std::string cannot_write(const std::string& why) const { return "cannot write " + shown_.string() + ": " + why; }

  void check(bool succeeded, const Messages& messages) const {
    if (!succeeded || messages.failed()) throw SystemError(cannot_write(messages.failure()), "the disk may be full");
  }

  void write_strip(ConstView strip) {
    const NoSideFiles no_side_files;
    const Messages messages;
    for (Index column = 0; column < layout_.columns; column += kTileSide) {
      Raster tile(Window{column, strip.window.row, kTileSide, kTileSide});
      const Window part = overlap(tile.window(), strip.window);
      copy(strip.crop(part), tile.view().crop(part));
      check(GDALWriteBlock(band_, int(column / kTileSide), int(part.row / kTileSide), tile.samples().data()) == CE_None,
            messages);
    }
  }

  fs::path draft_;
  fs::path shown_;
  HeightmapLayout layout_;
  Dataset dataset_;
  GDALRasterBandH band_ = nullptr;
  Index received_ = 0;
  Raster held_;  // A row of tiles that came in parts.
};

}  // namespace

std::unique_ptr<HeightmapWriter> create_geotiff(const fs::path& draft, const fs::path& shown,
                                                const HeightmapLayout& layout, int threads) {
  return std::make_unique<GeoTiffWriter>(draft, shown, layout, threads);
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
  for (int factor = 1; ceil_div(side, factor) > kTileSide; factor *= 2) factors.push_back(2 * factor);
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
