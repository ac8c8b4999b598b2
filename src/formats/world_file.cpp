#include "formats/world_file.h"

#include "core/text.h"
#include "formats/gis.h"
#include "formats/raw.h"
#include "formats/sidecar.h"
#include "formats/text_table.h"

namespace esker {

namespace fs = std::filesystem;

std::optional<fs::path> world_file_of(const fs::path& picture) {
  const std::string kind = lowercase(picture.extension().string());
  std::vector<const char*> extensions;
  if (kind == ".png") extensions = {".pgw", ".PGW", ".pngw", ".PNGW", ".wld", ".WLD"};
  if (kind == ".tif" || kind == ".tiff") extensions = {".tfw", ".TFW", ".tifw", ".tiffw", ".wld", ".WLD"};
  for (const char* extension : extensions) {
    fs::path file = fs::path(picture).replace_extension(extension);
    if (std::error_code error; exists(file, error)) return file;
  }
  return std::nullopt;
}

std::unique_ptr<HeightmapReader> open_placed(const fs::path& path, GisOptions options) {
  const std::optional<fs::path> world_file = world_file_of(path);
  if (world_file) options.crs = crs_beside(path);
  auto reader = open_gis(path, options);
  if (world_file && !reader->info().extent) {
    throw unreadable(*world_file, "a world file is six numbers, one a line, in plain text with no byte-order mark",
                     "save it so, or delete it");
  }
  return reader;
}

std::unique_ptr<HeightmapReader> open_placed_png(const fs::path& path, const std::optional<RgbEncoding>& colours) {
  std::error_code error;
  if (!world_file_of(path) && !fs::exists(path.string() + ".aux.xml", error)) return nullptr;
  if (read_sidecar(path, std::nullopt)) return nullptr;
  const auto png = open_placed(path, {colours});
  const HeightmapInfo& info = png->info();
  if (!info.extent) return nullptr;
  // GDAL starts the file again for each window that lies above the last, so it is decoded once, now.
  File heights = File::temporary();
  const Index rows = ceil_div(1 << 22, info.columns);
  for (Index row = 0; row < info.rows; row += rows) {
    Raster band(Window{0, row, info.columns, std::min(rows, info.rows - row)});
    png->read(band.view());
    heights.write(row * info.columns * Index(sizeof(float)), std::as_bytes(band.samples()));
  }
  return read_floats(std::move(heights), info);
}

}  // namespace esker
