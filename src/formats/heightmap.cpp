#include "formats/heightmap.h"

#include <fmt/format.h>

#include <array>

#include "core/text.h"
#include "formats/exr.h"
#include "formats/gis.h"
#include "formats/png.h"
#include "formats/raw.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

struct Format {
  const char* extension;
  const char* name;
  bool integer;
  decltype(&open_heightmap) open;
  decltype(&create_heightmap) create;
};

constexpr std::array kFormats = {
    Format{".png", "16-bit PNG", true, open_png, create_png},
    Format{".r16", "16-bit raw", true, open_r16, create_r16},
    Format{".r32", "32-bit float raw", false, open_r32, create_r32},
    Format{".exr", "32-bit float EXR", false, open_exr, create_exr},
    Format{".tif", "float GeoTIFF", false, open_gis, create_geotiff},
    Format{".tiff", "float GeoTIFF", false, open_gis, create_geotiff},
};

const Format* find_format(const fs::path& path) {
  const auto* found = std::ranges::find(kFormats, lowercase(path.extension().string()), &Format::extension);
  return found == kFormats.end() ? nullptr : found;
}

const Format& format_to_write(const fs::path& path) {
  if (const Format* format = find_format(path)) return *format;
  std::vector<std::string> extensions(kFormats.size());
  std::ranges::transform(kFormats, extensions.begin(), &Format::extension);
  throw InputError(fmt::format("cannot write {}: its extension names no heightmap format", path.string()),
                   fmt::format("end the name with one of {}", fmt::join(extensions, ", ")));
}

// Holds every format's writer to its layout, so that no short file is ever committed.
class CountingWriter final : public HeightmapWriter {
 public:
  CountingWriter(std::unique_ptr<HeightmapWriter> writer, const HeightmapLayout& layout)
      : writer_(std::move(writer)), columns_(layout.columns), rows_left_(layout.rows) {}

  void write(ConstView rows) override {
    if (rows.width() != columns_ || rows.height() > rows_left_) throw std::logic_error("rows do not fit the heightmap");
    writer_->write(rows);
    rows_left_ -= rows.height();
  }
  void commit() override {
    if (rows_left_ != 0) throw std::logic_error("a heightmap was committed before its last row");
    writer_->commit();
  }

 private:
  std::unique_ptr<HeightmapWriter> writer_;
  Index columns_;
  Index rows_left_;
};

}  // namespace

std::unique_ptr<HeightmapReader> open_heightmap(const fs::path& path) {
  const Format* format = find_format(path);
  return format != nullptr ? format->open(path) : open_gis(path);
}

HeightmapFormat writable_format(const fs::path& path) {
  const Format& format = format_to_write(path);
  return {format.name, format.integer};
}

std::unique_ptr<HeightmapWriter> create_heightmap(const fs::path& path, const HeightmapLayout& layout) {
  const Format& format = format_to_write(path);
  if (std::min(layout.columns, layout.rows) < 1 || std::max(layout.columns, layout.rows) > kMaxFileSide) {
    throw InputError(fmt::format("cannot write {}: a file has 1 to {} samples a side, not {} x {}", path.string(),
                                 kMaxFileSide, layout.columns, layout.rows));
  }
  if (format.integer && (layout.range.empty() || !std::isfinite(layout.range.span()))) {
    throw InputError(fmt::format("cannot write {}: its heights have no finite range", path.string()));
  }
  return std::make_unique<CountingWriter>(format.create(path, layout), layout);
}

}  // namespace esker
