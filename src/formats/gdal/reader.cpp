#include <cpl_conv.h>
#include <cpl_string.h>
#include <fmt/format.h>

#include <array>
#include <mutex>

#include "core/text.h"
#include "formats/colour_check.h"
#include "formats/gdal/height_scale.h"
#include "formats/gdal/naming.h"

namespace esker::gdal {
namespace {

namespace fs = std::filesystem;
using Colour = std::array<unsigned, 3>;

constexpr Index kMaxBlockBytes = Index(1) << 30;
constexpr Index kSamplesAtOnce = 1 << 18;

// Of the values 1 to 8 of a photograph's Exif tag.
constexpr std::array<Orientation, 8> kExifOrientations{{{false, false, false},
                                                        {false, true, false},
                                                        {false, true, true},
                                                        {false, false, true},
                                                        {true, false, false},
                                                        {true, true, false},
                                                        {true, true, true},
                                                        {true, false, true}}};

class Reader final : public HeightmapReader {
 public:
  Reader(fs::path path, const GisOptions& options)
      : path_(std::move(path)), encoding_(options.colours), raster_(open_raster(path_, options.variable)) {
    const Messages messages;
    band_ = GDALGetRasterBand(dataset(), 1);
    find_colours(options.band.has_value());
    choose_band(options.band);
    check_size();
    read_crs(options.crs);
    read_extent(options.geotransform);
    info_.columns = turn_.transposed ? stored_.height : stored_.width;
    info_.rows = turn_.transposed ? stored_.width : stored_.height;
    find_voids();
    check_whole();
    read_scale(options.applied_unit);
    if (!encoding_ && in_colour()) judge_colours();
  }

  static Decoded open(const fs::path& path, const GisOptions& options) {
    auto reader = std::make_unique<Reader>(path, options);
    const bool picture = reader->in_colour() || reader->info_.is_picture() || reader->is_picture_format();
    const bool all_codes = options.all_codes && reader->info_.step;
    Decoded decoded{.scale = reader->scale_,
                    .offset = reader->offset_,
                    .may_mark_voids = !picture && !all_codes && reader->driver() != "Terragen",
                    .from_colours = options.colours.has_value(),
                    .states_unit = reader->states_unit_,
                    .placed_in_metres = reader->raster_.axes && reader->raster_.axes->metres};
    decoded.reader = std::move(reader);
    return decoded;
  }

  const HeightmapInfo& info() const override { return info_; }

  void read(View out) const override {
    if (out.window.empty()) return;
    const Index step = ceil_div(kSamplesAtOnce, out.width());
    for (Index row = out.window.row; row < out.window.end_row(); row += step) {
      read_part(out.crop(overlap(out.window, {out.window.column, row, out.width(), step})));
    }
  }

 private:
  GDALDatasetH dataset() const { return raster_.dataset.get(); }
  std::string_view driver() const { return raster_.driver(); }
  GDALDataType type() const { return GDALGetRasterDataType(band_); }
  bool is_picture_format() const {
    return std::ranges::count(std::array<std::string_view, 5>{"BMP", "JPEG", "PNG", "TGA", "WEBP"}, driver()) > 0;
  }
  // Their .clr only tints them on a map, and their .prj may be in Arc/Info's form.
  bool is_esri_grid() const { return driver() == "AIG" || driver() == "EHdr"; }

  // The last block of a file is at an eastern corner, so a cut-off file fails here.
  void check_whole() const {
    if (driver() == "ENVI") check_envi();
    const Index step = std::max<Index>(stored_.height - 1, 1);
    for (Index row = 0; row < stored_.height; row += step) {
      double sample = 0;
      fetch(band_, {stored_.width - 1, row, 1, 1}, GDT_Float64, &sample);
    }
  }

  // ENVI's files read as zeros past their end.
  void check_envi() const {
    const char* skipped = GDALGetMetadataItem(dataset(), "header_offset", "ENVI");
    const double needed = double(stored_.samples()) * GDALGetRasterCount(dataset()) * GDALGetDataTypeSizeBytes(type()) +
                          (skipped != nullptr ? CPLAtof(skipped) : 0);
    if (const auto size = double(fs::file_size(path_)); size != needed) {
      throw unreadable(path_, fmt::format("it has {} bytes, and its .hdr describes {}", size, needed),
                       "unless it is cut off, correct the .hdr");
    }
  }

  void find_colours(bool one_band) {
    rgb_ = !one_band && GDALGetRasterCount(dataset()) >= 3 && (type() == GDT_Byte || type() == GDT_UInt16) &&
           (GDALGetRasterColorInterpretation(band_) == GCI_RedBand || encoding_);
    GDALColorTableH table = GDALGetRasterColorTable(band_);
    if (table != nullptr && type() == GDT_Byte && !one_band && !is_esri_grid()) {
      palette_.resize(256);
      for (int i = 0; i < std::min(256, GDALGetColorEntryCount(table)); ++i) {
        const GDALColorEntry& entry = *GDALGetColorEntry(table, i);
        palette_[i] = {unsigned(entry.c1), unsigned(entry.c2), unsigned(entry.c3)};
      }
    }
    if (encoding_ && !(in_colour() && type() == GDT_Byte)) throw not_in_colour(path_);
  }

  void choose_band(std::optional<Index> number) {
    const int bands = GDALGetRasterCount(dataset());
    if (number && (*number < 1 || *number > bands)) {
      throw unreadable(path_, fmt::format("it has no band {}", *number),
                       fmt::format("give \"band\" as 1 to {}", bands));
    }
    const auto band = [&](Index from_one) { return GDALGetRasterBand(dataset(), int(from_one)); };
    if (!number && !rgb_ && bands > 1 && !(bands == 2 && GDALGetRasterColorInterpretation(band(2)) == GCI_AlphaBand)) {
      std::vector<Names> names;
      for (int i = 1; i <= bands; ++i)
        names.push_back({GDALGetDescription(band(i)), metadata(band(i), "standard_name")});
      if (const auto clear = clear_elevation(names)) {
        number = Index(*clear) + 1;
      } else {
        info_.ambiguities.push_back(
            {"band", fmt::format("{} has {} bands, and the first is read as height", path_.string(), bands),
             key_hint("band", {"1", "2"}), false});
      }
    }
    band_ = band(number.value_or(1));
    stored_ = {0, 0, GDALGetRasterXSize(dataset()), GDALGetRasterYSize(dataset())};
    // Before 3.7, GDAL has no type for these.
    signed_bytes_ = type() == GDT_Byte && metadata(band_, "PIXELTYPE", "IMAGE_STRUCTURE") == "signedbyte";
  }

  void find_voids() {
    int declared = 0;
    const double nodata = GDALGetRasterNoDataValue(band_, &declared);
    if (signed_bytes_ && declared != 0) signed_nodata_ = nodata;
    // As in a PNG, alpha counts only on a map.
    if (is_picture_format() && !info_.extent && !encoding_) return;
    const int flags = GDALGetMaskFlags(band_);
    // A nodata value would void each pixel whose red alone has it.
    if ((flags & GMF_ALL_VALID) == 0 && !(encoding_ && rgb_ && flags == GMF_NODATA)) mask_ = GDALGetMaskBand(band_);
  }

  bool in_colour() const { return rgb_ || !palette_.empty(); }

  std::vector<Colour> colours(const Window& window) const {
    std::vector<Colour> pixels(window.samples());
    std::vector<std::uint16_t> plane(pixels.size());
    for (int channel = 0; channel < 3; ++channel) {
      fetch(rgb_ ? GDALGetRasterBand(dataset(), channel + 1) : band_, window, GDT_UInt16, plane.data());
      for (std::size_t i = 0; i < pixels.size(); ++i) {
        pixels[i].at(channel) = rgb_ ? plane[i] : palette_[plane[i]].at(channel);
      }
    }
    return pixels;
  }

  // What the samples are like is judged by these.
  std::vector<Window> some_rows() const {
    constexpr Index kRows = 16;
    const Index width = std::min<Index>(stored_.width, 4096);
    std::vector<Window> rows(kRows);
    for (Index i = 0; i < kRows; ++i) rows[i] = {(stored_.width - width) / 2, stored_.height * i / kRows, width, 1};
    return rows;
  }

  void judge_colours() {
    ColourCheck check;
    for (const Window& row : some_rows()) {
      for (const auto& [red, green, blue] : colours(row)) check.include(red, green, blue);
    }
    if (auto open = check.ambiguity(path_, type() == GDT_Byte ? 255 : 65535)) info_.ambiguities.push_back(*open);
  }

  // The window is in the file's own columns and rows. Voids are NaN.
  std::vector<double> read_stored(const Window& window) const {
    std::vector<double> stored(window.samples());
    const std::lock_guard lock(mutex_);
    if (in_colour()) {
      std::ranges::transform(colours(window), stored.begin(), [&](const Colour& colour) -> double {
        const auto& [red, green, blue] = colour;
        return encoding_ ? height_of_colour(red, green, blue, *encoding_) : float(brightness(red, green, blue));
      });
    } else {
      fetch(band_, window, GDT_Float64, stored.data());
    }
    for (double& sample : std::span(stored).first(signed_bytes_ ? stored.size() : 0)) {
      if (sample > 127) sample -= 256;
      if (sample == signed_nodata_) sample = kVoid;
    }
    if (mask_ == nullptr) return stored;
    std::vector<std::uint8_t> valid(stored.size());
    fetch(mask_, window, GDT_Byte, valid.data());
    for (std::size_t i = 0; i < stored.size(); ++i) {
      if (valid[i] == 0) stored[i] = kVoid;
    }
    return stored;
  }

  Range some_stored() const {
    Range found;
    for (const Window& row : some_rows()) {
      for (const double stored : read_stored(row)) {
        if (std::isfinite(stored)) found.include({stored, stored});
      }
    }
    return found;
  }

  void check_size() const {
    if (std::max(stored_.width, stored_.height) > kMaxFileSide) {
      throw unreadable(path_, fmt::format("it claims {} x {} samples, and the limit is {} a side", stored_.width,
                                          stored_.height, kMaxFileSide));
    }
    if (GDALDataTypeIsComplex(type()) != 0) throw unreadable(path_, "its samples are complex numbers");
    int width = 0;
    int height = 0;
    GDALGetBlockSize(band_, &width, &height);
    const Index pixel = Index(GDALGetDataTypeSizeBytes(type())) * GDALGetRasterCount(dataset());
    if (Index(width) * height > kMaxBlockBytes / pixel) {
      throw unreadable(path_, fmt::format("it claims blocks of {} x {} samples, and the limit is 1 GiB", width, height),
                       "tile it with gdal_translate -co TILED=YES");
    }
    // GDAL takes a block's memory before it looks at the bytes. Neither deflate nor LZW packs tighter than this.
    constexpr Index kBestRatio = 4096;
    const Index bytes = Index(width) * height * pixel;
    if (const auto size = Index(fs::file_size(path_)); bytes > (64 << 20) && bytes / kBestRatio > size) {
      throw unreadable(path_, fmt::format("it is cut off or corrupt: {} bytes, with blocks of {} x {} samples", size,
                                          width, height));
    }
  }

  // Restates a projection in metres.
  void read_crs(const std::optional<StatedCrs>& otherwise) {
    OGRSpatialReferenceH stated = GDALGetSpatialRef(dataset());
    if (stated == nullptr && !otherwise) return;
    const std::optional<StatedCrs> crs = stated != nullptr ? restate(stated) : otherwise;
    if (!crs) throw unreadable(path_, "its coordinate system cannot be put in metres", "reproject it with gdalwarp");
    crs_ = *crs;
    info_.crs = crs_.wkt;
    info_.in_degrees = crs_.in_degrees;
    const CPLStringList files(is_esri_grid() ? GDALGetFileList(dataset()) : nullptr);
    for (int i = 0; i < files.size(); ++i) {
      const std::string name = lowercase(files[i]);
      if (!name.ends_with(".prj") && !name.ends_with("/prj.adf")) continue;
      const CPLStringList lines(CSLLoad2(files[i], 1000, 1 << 16, nullptr));
      if (const auto prj = read_prj({lines.List(), lines.List() + lines.size()})) crs_.height_unit = prj->height_unit;
    }
  }

  void read_extent(const std::optional<std::array<double, 6>>& otherwise) {
    std::array<double, 6> transform{};
    if (GDALGetGeoTransform(dataset(), transform.data()) == CE_None) {
      // A netCDF file's own coordinates may run any way.
      if (!raster_.axes || transform[1] > 0) place_by(transform);
    } else if (otherwise) {
      place_by(*otherwise);
    } else if (const char* exif = GDALGetMetadataItem(dataset(), "EXIF_Orientation", nullptr)) {
      if (const int number = to_number<int>(exif).value_or(0); number >= 1 && number <= 8) {
        turn_ = kExifOrientations.at(number - 1);
      }
    }
    if (raster_.axes) place_by(*raster_.axes);
  }

  void place_by(std::array<double, 6> transform) {
    for (double& term : transform) term *= crs_.ground_unit;
    const auto [left, step_x, shear_x, first_y, shear_y, step_y] = transform;
    const auto columns = double(stored_.width);
    const auto rows = double(stored_.height);
    constexpr double kNegligibleCells = 1e-3;
    if (!(std::abs(shear_x) * rows < kNegligibleCells * step_x &&
          std::abs(shear_y) * columns < kNegligibleCells * std::abs(step_y) &&
          std::isfinite(left + step_x + first_y + step_y))) {
      throw unreadable(path_, "its grid is rotated, mirrored or of no size", "put it north up with gdalwarp");
    }
    // These two drivers give a positive step, yet return the northern row first.
    turn_.south_first = step_y > 0 && driver() != "Terragen" && driver() != "Leveller";
    const double south = first_y + step_y * (step_y > 0 ? 0.5 : rows - 0.5);
    info_.extent = Extent{{left + step_x / 2, south}, {step_x * (columns - 1), std::abs(step_y) * (rows - 1)}};
  }

  void place_by(const NetcdfAxes& axes) {
    turn_ = axes.orientation;
    if (!axes.extent) return;
    if (info_.crs.empty()) info_.in_degrees = axes.in_degrees;
    // A coordinate system in feet is surer than an axis's label.
    Vec2 unit{crs_.ground_unit, crs_.ground_unit};
    if (axes.metres && crs_.ground_unit == 1 && !info_.in_degrees) unit = *axes.metres;
    crs_.ground_unit = unit.x;
    const auto [origin, size] = *axes.extent;
    const Extent own{{origin.x * unit.x, origin.y * unit.y}, {size.x * unit.x, size.y * unit.y}};
    // GDAL's place is the more exact where they agree: it also reads attributes that rounding has not touched.
    if (info_.extent && !turn_.transposed) {
      Vec2 apart = info_.extent->origin - own.origin;
      if (info_.in_degrees) apart.x = std::remainder(apart.x, 360);
      const double cell = std::min(own.size.x / double(stored_.width - 1), own.size.y / double(stored_.height - 1));
      if (std::max(length(apart), length(info_.extent->size - own.size)) < cell / 2) return;
    }
    info_.extent = own;
  }

  void read_scale(std::optional<double> applied_unit) {
    if (encoding_) {
      info_.scaled = true;
      info_.step = 1 / encoding_->codes_a_metre;
      return;
    }
    const auto [scale, offset, unit, ambiguity] =
        read_height_scale(path_, raster_, band_, crs_, [this] { return some_stored(); });
    // A key that repeats the file's unit converts the heights itself.
    const double left = unit && applied_unit && is_nearly_same_unit(*unit, *applied_unit) ? *unit : 1;
    scale_ = scale / left;
    offset_ = offset / left;
    states_unit_ = unit.has_value();
    if (ambiguity) info_.ambiguities.push_back(*ambiguity);
    info_.converted = unit.value_or(1) != left;
    info_.scaled = scaled();
    if (GDALDataTypeIsInteger(type()) != 0) info_.step = std::abs(scale_);
    if (!unit && !scaled() && !signed_bytes_ && (type() == GDT_Byte || type() == GDT_UInt16)) {
      const auto packed = to_number<int>(palette_.empty() ? metadata(band_, "NBITS", "IMAGE_STRUCTURE") : "");
      info_.unscaled_codes = Range{0, std::ldexp(1, packed.value_or(GDALGetDataTypeSizeBits(type()))) - 1};
    }
  }

  bool scaled() const { return scale_ != 1 || offset_ != 0; }

  void read_part(View out) const {
    Window window = out.window;
    if (turn_.east_first) window.column = info_.columns - window.end_column();
    if (turn_.south_first) window.row = info_.rows - window.end_row();
    const std::vector<double> stored =
        read_stored(turn_.transposed ? Window{window.row, window.column, window.height, window.width} : window);
    const Index along = turn_.transposed ? window.height : 1;
    const Index down = turn_.transposed ? 1 : window.width;
    for (Index r = 0; r < window.height; ++r) {
      float* row = out.row(turn_.south_first ? window.height - 1 - r : r);
      for (Index c = 0, i = r * down; c < window.width; ++c, i += along) {
        const double height = scaled() ? stored[i] * scale_ + offset_ : stored[i];
        row[c] = std::abs(height) <= std::numeric_limits<float>::max() ? float(height) : kVoid;
      }
      if (turn_.east_first) std::reverse(row, row + window.width);
    }
  }

  void fetch(GDALRasterBandH band, const Window& window, GDALDataType type, void* out) const {
    const Messages messages;
    const int width = int(window.width);
    const int height = int(window.height);
    const CPLErr status =
        GDALRasterIO(band, GF_Read, int(window.column), int(window.row), width, height, out, width, height, type, 0, 0);
    if (status != CE_None || messages.failed()) throw damaged(path_, messages);
  }

  fs::path path_;
  std::optional<RgbEncoding> encoding_;
  OpenRaster raster_;
  bool rgb_ = false;
  std::vector<Colour> palette_;
  GDALRasterBandH band_ = nullptr;
  GDALRasterBandH mask_ = nullptr;  // Null if every sample is valid.
  Window stored_;
  Orientation turn_;
  bool signed_bytes_ = false;
  double signed_nodata_ = kVoid;
  HeightmapInfo info_;
  StatedCrs crs_;
  bool states_unit_ = false;
  double scale_ = 1;
  double offset_ = 0;
  mutable std::mutex mutex_;  // A dataset serves one thread at a time.
};

}  // namespace

Decoded open_reader(const fs::path& path, const GisOptions& options) { return Reader::open(path, options); }

}  // namespace esker::gdal
