#include "targets/normal_map.h"

#include "core/normal.h"
#include "formats/png_encoder.h"
#include "targets/heightmap_export.h"

namespace esker {

void export_normal_map(const Surface& heights, const Grid& grid, const Window& window,
                       const std::filesystem::path& path, const Progress& progress) {
  check_export(heights, {.grid = grid}, {path, window});
  OutputFile file(path);
  PngEncoder encoder(file, window.width, window.height, PngEncoder::Pixels::kRgb8);
  const Window wide = window.grown({1, 1});
  const Vec2 spacing = grid.spacing();
  Raster held;  // The latest band, under the two rows before it.
  const auto write = [&](ConstView band) {
    const Statistics statistics = statistics_of(band);
    check_finite(statistics);
    if (statistics.voids > 0) {
      throw InputError("the terrain has voids, which a normal map cannot hold", "fill them, or write .tif or .r32");
    }
    const Index kept = std::min<Index>(held.height(), 2);
    Raster rows({wide.column, band.window.row - kept, wide.width, kept + band.height()});
    std::ranges::copy(held.samples().last(kept * wide.width), rows.samples().begin());
    copy(band, rows.view().crop(band.window));
    held = std::move(rows);
    if (held.height() < 3) return;
    encoder.write(held.height() - 2, [&](Index r, std::uint8_t* bytes) {
      for (Index c = 0; c < window.width; ++c) {
        for (const float part : unit_normal(held.view(), c + 1, r + 1, spacing)) {
          *bytes++ = std::uint8_t(127.5F * part + 128);
        }
      }
    });
  };
  heights.stream(grid, wide, write, progress);
  progress.check();
  file.commit();
}

}  // namespace esker
