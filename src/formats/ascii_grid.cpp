#include "formats/ascii_grid.h"

#include <fmt/format.h>

#include <charconv>

#include "core/parallel.h"
#include "formats/companions.h"
#include "formats/gis.h"
#include "platform/output_file.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

constexpr float kNoData = -99999;      // The customary -9999 is a real depth.
constexpr Index kMostCharacters = 16;  // Of a float, and the space after it.
constexpr Index kSamplesAtOnce = 1 << 20;

class AsciiGridWriter final : public HeightmapWriter {
 public:
  AsciiGridWriter(const fs::path& path, const HeightmapLayout& layout) : file_(path) {
    if (!layout.crs.empty() && !states_crs(prj_path(path), layout.crs)) {
      const std::string wkt = esri_wkt(layout.crs);
      if (wkt.empty()) {
        throw InputError("cannot write " + path.string() + ": a .prj cannot state this coordinate system",
                         "write .tif or .r32");
      }
      prj_.emplace(prj_path(path)).append(std::as_bytes(std::span(wkt)));
    }
    const Vec2 cell = layout.spacing;
    const Vec2 corner = layout.extent.origin - cell * 0.5;
    const std::string cells =
        layout.square_cells() ? fmt::format("cellsize {}", cell.x) : fmt::format("dx {}\ndy {}", cell.x, cell.y);
    // The decimal point tells GDAL that the samples are floats, even if all are whole.
    const std::string header = fmt::format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\n{}\nNODATA_value {:.1f}\n",
                                           layout.columns, layout.rows, corner.x, corner.y, cells, kNoData);
    file_.append(std::as_bytes(std::span(header)));
  }

  void write(ConstView rows) override {
    const Index batch = ceil_div(kSamplesAtOnce, rows.width());
    for (Index top = 0; top < rows.height(); top += batch) {
      std::vector<std::string> lines(std::min(batch, rows.height() - top));
      parallel_for(std::ssize(lines), [&](Index r) { lines[r] = line_of(rows.row(top + r), rows.width()); });
      std::string text;
      for (const std::string& line : lines) text += line;
      file_.append(std::as_bytes(std::span(text)));
    }
  }

  void commit() override { prj_ ? file_.commit_with(*prj_) : file_.commit(); }

 private:
  // Each height has the fewest digits that read back as the same float.
  std::string line_of(const float* heights, Index count) const {
    std::string line(count * kMostCharacters, ' ');
    char* next = line.data();
    for (const float height : std::span(heights, count)) {
      if (height == kNoData) {
        throw InputError(
            fmt::format("cannot write {}: a height is {} m, which marks a void there", file_.path().string(), kNoData),
            "write .tif");
      }
      next = std::to_chars(next, next + kMostCharacters, std::isnan(height) ? kNoData : height).ptr + 1;
    }
    line.resize(next - line.data());
    line.back() = '\n';
    return line;
  }

  OutputFile file_;
  std::optional<OutputFile> prj_;
};

}  // namespace

FilePlan plan_ascii_grid(const fs::path& path, const HeightmapLayout& layout) {
  FilePlan plan{{path}};
  if (!layout.crs.empty()) plan.files.push_back(prj_path(path));
  if (!layout.square_cells()) {
    plan.warnings.emplace_back(
        "the cells are not square, so the grid has dx and dy, which GDAL reads but Esri's format "
        "does not define");
  }
  return plan;
}

std::unique_ptr<HeightmapWriter> create_ascii_grid(const fs::path& path, const HeightmapLayout& layout) {
  return std::make_unique<AsciiGridWriter>(path, layout);
}

}  // namespace esker
