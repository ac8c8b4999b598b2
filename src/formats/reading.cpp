#include "formats/reading.h"

#include <array>

#include "core/text.h"
#include "formats/archive.h"
#include "formats/exr.h"
#include "formats/gis.h"
#include "formats/png.h"
#include "formats/raw.h"
#include "formats/sidecar.h"
#include "formats/terragen.h"
#include "formats/text_grids.h"
#include "formats/world_file.h"
#include "platform/output_guards.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

// ENVI's or Esri's, which GDAL reads.
bool has_header_file(const fs::path& path) {
  return std::ranges::any_of(std::array{".hdr", ".HDR"}, [&](const char* extension) {
    std::error_code error;
    return fs::exists(path.string() + extension, error) ||
           fs::exists(fs::path(path).replace_extension(extension), error);
  });
}

std::optional<RgbEncoding> colours_of(ReadOptions::Encoding encoding) {
  if (encoding == ReadOptions::Encoding::terrain_rgb) return kTerrainRgb;
  if (encoding == ReadOptions::Encoding::terrarium) return kTerrarium;
  return std::nullopt;
}

fs::path only_heightmap_in(const fs::path& zip) {
  const std::vector<fs::path> files = heightmap_files(zip);
  if (files.size() == 1) return files[0];
  throw unreadable(zip, "it holds " + std::to_string(files.size()) + " heightmaps",
                   "import it as a mosaic, or name one, as in " + files[0].string());
}

}  // namespace

std::unique_ptr<HeightmapReader> open_heightmap(const fs::path& path) { return open_heightmap(path, {}); }

std::unique_ptr<HeightmapReader> open_heightmap(const fs::path& path, const ReadOptions& options) {
  refuse_virtual(path);
  if (is_zip(path)) return open_packed(only_heightmap_in(path), options);
  if (auto packed = open_packed(path, options)) return packed;
  if (const std::optional<fs::path> header = arcinfo_header(path)) return open_heightmap(*header, options);
  const File turn = hold_pair(path);
  const std::string extension = lowercase(path.extension().string());
  const auto among = [&](std::initializer_list<std::string_view> list) {
    return std::ranges::count(list, extension) > 0;
  };
  const std::optional<RgbEncoding> colours = colours_of(options.encoding);
  const bool bare = among({".r8", ".r16", ".r32", ".f32", ".raw"});
  if (options.describes_raw() && !bare && !among({".bil", ".flt", ".hgt"}) && is_heightmap_name(path)) {
    throw unreadable(path, "it is no bare raw file, and states its own shape",
                     R"(remove "columns", "rows", "sample_type" and "byte_order")");
  }
  std::error_code error;
  const bool raw =
      options.describes_raw() || (bare && (!has_header_file(path) || fs::exists(sidecar_path(path), error)));
  if (colours && (raw || among({".exr", ".ter", ".asc", ".xyz"}))) throw not_in_colour(path);
  if ((options.band || !options.variable.empty()) &&
      (raw || among({".png", ".exr", ".ter", ".asc", ".xyz", ".csv"}) || is_ascii_grid(path))) {
    throw unreadable(path, "it has no bands or variables to choose from", R"(remove "band" and "variable")");
  }
  if (raw) return open_raw(path, options);
  if (extension == ".png") {
    auto placed = open_placed_png(path, colours);
    return placed ? std::move(placed) : open_png(path, colours);
  }
  if (extension == ".exr") return open_exr(path);
  if (extension == ".ter") return open_terragen(path);
  if (among({".xyz", ".csv"})) return open_xyz(path, options.applied_unit);
  if (extension == ".asc" || (!colours && is_ascii_grid(path))) return open_ascii_grid(path);
  auto reader = open_placed(path, {.colours = colours,
                                   .all_codes = options.all_codes,
                                   .variable = options.variable,
                                   .band = options.band,
                                   .applied_unit = options.applied_unit});
  return is_picture_name(path) ? decoded_now(*reader) : std::move(reader);
}

}  // namespace esker
