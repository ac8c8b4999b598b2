#include "formats/heightmap.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/text.h"
#include "formats/ascii_grid.h"
#include "formats/companions.h"
#include "formats/exr.h"
#include "formats/gis.h"
#include "formats/heightmap_formats.h"
#include "formats/png.h"
#include "formats/raw.h"
#include "formats/sidecar.h"
#include "formats/terragen.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

struct Format {
  const char* extension;
  const char* name;
  bool integer;
  decltype(&plan_heightmap) plan;
  decltype(&create_heightmap) create;
  bool degrees = true;
};

FilePlan alone(const fs::path& path, const HeightmapLayout& layout) { return {{path}, layout.range}; }

FilePlan with_sidecar(const fs::path& path, const HeightmapLayout& layout) {
  return {{path, sidecar_path(path)}, layout.range};
}

// The first whose extension ends the name is taken.
constexpr std::array kFormats = {
    Format{".png", "16-bit PNG", true, with_sidecar, create_png},
    Format{".r16", "16-bit raw", true, with_sidecar, create_r16},
    Format{".r32", "32-bit float raw", false, with_sidecar, create_r32},
    Format{".exr", "32-bit float EXR", false, with_sidecar, create_exr},
    Format{".ter", "Terragen terrain", true, plan_terragen, create_terragen, false},
    Format{".asc", "Esri ASCII grid", false, plan_ascii_grid, create_ascii_grid},
    Format{".cog.tif", "Cloud-Optimized GeoTIFF", false, alone, create_cog},
    Format{".cog.tiff", "Cloud-Optimized GeoTIFF", false, alone, create_cog},
    Format{".tif", "float GeoTIFF", false, alone, create_geotiff},
    Format{".tiff", "float GeoTIFF", false, alone, create_geotiff},
};

const Format* find_format(const fs::path& path) {
  const std::string name = lowercase(path.filename().string());
  const auto* found = std::ranges::find_if(
      kFormats, [&](const Format& format) { return name.ends_with(format.extension) && name != format.extension; });
  return found == kFormats.end() ? nullptr : found;
}

const Format& format_to_write(const fs::path& path) {
  if (const Format* format = find_format(path)) return *format;
  std::vector<std::string> extensions(kFormats.size());
  std::ranges::transform(kFormats, extensions.begin(), &Format::extension);
  throw InputError(fmt::format("cannot write {}: its extension names no heightmap format", path.string()),
                   fmt::format("end the name with one of {}", fmt::join(extensions, ", ")));
}

// Holds every format's writer to its layout, so that no short file is ever committed, and then deletes the `stale`
// companions of the file that it replaced.
class CheckedWriter final : public HeightmapWriter {
 public:
  CheckedWriter(std::unique_ptr<HeightmapWriter> writer, const HeightmapLayout& layout, std::vector<fs::path> stale)
      : writer_(std::move(writer)), columns_(layout.columns), rows_left_(layout.rows), stale_(std::move(stale)) {}

  void write(ConstView rows) override {
    if (rows.width() != columns_ || rows.height() > rows_left_) throw std::logic_error("rows do not fit the heightmap");
    writer_->write(rows);
    rows_left_ -= rows.height();
  }
  void commit() override {
    if (rows_left_ != 0) throw std::logic_error("a heightmap was committed before its last row");
    writer_->commit();
    std::ranges::for_each(stale_, remove_output);
  }

 private:
  std::unique_ptr<HeightmapWriter> writer_;
  Index columns_;
  Index rows_left_;
  std::vector<fs::path> stale_;
};

}  // namespace

std::vector<ListedFormat> heightmap_formats() {
  std::vector<ListedFormat> listed;
  for (const Format& format : kFormats) {
    if (listed.empty() || listed.back().name != format.name)
      listed.push_back({format.name, {}, format.integer, format.degrees});
    listed.back().extensions.emplace_back(format.extension);
  }
  return listed;
}

HeightmapFormat writable_format(const fs::path& path) {
  const Format& format = format_to_write(path);
  return {format.name, format.integer};
}

FilePlan plan_heightmap(const fs::path& path, const HeightmapLayout& layout) {
  const Format& format = format_to_write(path);
  if (std::min(layout.columns, layout.rows) < 1 || std::max(layout.columns, layout.rows) > kMaxFileSide) {
    throw InputError(fmt::format("cannot write {}: a file has 1 to {} samples a side, not {} x {}", path.string(),
                                 kMaxFileSide, layout.columns, layout.rows));
  }
  return format.plan(path, layout);
}

std::unique_ptr<HeightmapWriter> create_heightmap(const fs::path& path, const HeightmapLayout& layout) {
  const Format& format = format_to_write(path);
  if (format.integer && (layout.range.empty() || !std::isfinite(layout.range.span()))) {
    throw InputError(fmt::format("cannot write {}: its heights have no finite range", path.string()));
  }
  plan_heightmap(path, layout);
  std::vector<fs::path> stale = check_companions(path, layout);
  return std::make_unique<CheckedWriter>(format.create(path, layout), layout, std::move(stale));
}

}  // namespace esker
