// Heightmaps, their sidecars, and journals.
#include <fmt/core.h>
#include <zlib.h>

#include <cmath>

#include "formats/heightmap.h"
#include "target.h"
#include "targets/journal.h"

namespace esker::fuzz {
namespace {

namespace fs = std::filesystem;

// Opens a file, and reads its south-east corner in two ways.
HeightmapInfo check_heightmap(const fs::path& path) {
  const auto reader = open_heightmap(path);
  const HeightmapInfo& info = reader->info();
  require(std::min(info.columns, info.rows) >= 1 && std::max(info.columns, info.rows) <= kMaxFileSide,
          "a file's sides are within their limits");
  if (info.extent) {
    const auto [origin, size] = *info.extent;
    require(std::isfinite(origin.x + origin.y + size.x + size.y), "an extent is finite");
    require((size.x > 0 || info.columns == 1) && (size.y > 0 || info.rows == 1), "samples lie apart");
  }
  const auto corner = [&](Index side) {
    Raster raster(overlap({0, 0, info.columns, info.rows}, {info.columns - side, info.rows - side, side, side}));
    reader->read(raster.view());
    return raster;
  };
  const Raster large = corner(32);
  for (const float height : large.samples()) require(!std::isinf(height), "a height is finite, or a void");
  const float among_others = large.samples().back();
  const float alone = corner(1).samples().back();
  require(alone == among_others || (std::isnan(alone) && std::isnan(among_others)), "windows agree on a sample");
  return info;
}

void write_level(const fs::path& path, const HeightmapLayout& layout) {
  const Raster level(Window{0, 0, layout.columns, layout.rows});
  const auto writer = create_heightmap(path, layout);
  writer->write(level.view());
  writer->commit();
}

std::string big_endian(std::size_t number) {
  return {char(number >> 24), char(number >> 16), char(number >> 8), char(number)};
}

// From IHDR's 13 bytes, a count of colours, the palette and the scanlines. No mutation would get past the checksums.
std::string png_from_parts(std::string parts) {
  parts.resize(std::max<std::size_t>(parts.size(), 14));
  const auto chunk = [](const std::string& tag, const std::string& data) {
    const std::string both = tag + data;
    return big_endian(data.size()) + both +
           big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(both.data()), both.size()));
  };
  const std::string palette = parts.substr(14, 3 * std::size_t(std::uint8_t(parts[13])));
  const std::string lines = parts.substr(14 + palette.size());
  uLongf size = compressBound(lines.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(lines.data()), lines.size(),
            Z_NO_COMPRESSION);
  packed.resize(size);
  return "\x89PNG\r\n\x1a\n" + chunk("IHDR", parts.substr(0, 13)) + (palette.empty() ? "" : chunk("PLTE", palette)) +
         chunk("IDAT", packed) + chunk("IEND", "");
}

}  // namespace

// The input is an extension, a line break and the file. What GDAL parses is left to GDAL's own fuzzers.
void heightmap(const std::string& input) {
  constexpr std::array<std::string_view, 4> kExtensions{"png", "exr", "r16", "r32"};
  std::string bytes = input;
  std::string extension = take_until(bytes, '\n');
  if (extension == "png parts") {
    extension = "png";
    bytes = png_from_parts(bytes);
  }
  if (std::ranges::count(kExtensions, extension) == 0) throw InputError("there is no such format");
  const fs::path path = scratch("heightmap") / ("map." + extension);
  write_file(path, bytes);
  check_heightmap(path);
}

// The input is an extension, a line break, and the sidecar of a sound file of 3 x 2 samples.
void sidecar(const std::string& input) {
  static constexpr std::array<std::string_view, 5> kExtensions{"png", "exr", "r16", "r32", "ter"};
  std::string text = input;
  const std::string extension = take_until(text, '\n');
  if (std::ranges::count(kExtensions, extension) == 0) throw InputError("there is no such format");
  const fs::path path = scratch("sidecar") / ("map." + extension);
  HeightmapLayout layout{3, 2, {{0, 0}, {20, 10}}, {10, 10}, "", {-5, 100}};
  if (!exists(path)) write_level(path, layout);
  write_file(path.string() + ".json", text);
  const HeightmapInfo info = check_heightmap(path);
  require(info.columns * info.rows == 6, "a sidecar cannot change the number of samples");
  if (!info.extent) return;

  must("a sidecar's place can be written and read back", [&] {
    const fs::path copy = path.parent_path() / "copy.r32";
    layout = {info.columns, info.rows, *info.extent, {10, 10}, info.crs};
    write_level(copy, layout);
    const HeightmapInfo again = check_heightmap(copy);
    require(again.extent == info.extent && again.crs == info.crs, "a sidecar reads back as it was written");
  });
}

// The input is a journal. In it, STAMP stands for that of each file here, and ROOT for the folder above the output.
void journal(const std::string& input) {
  const fs::path root = scratch("journal");
  const fs::path folder = scratch("journal/out");
  const fs::file_time_type time{std::chrono::hours(-1'200'000)};
  const auto make = [&](const fs::path& file) {
    write_file(file, "tile");
    last_write_time(file, time);
  };
  const std::array tile{folder / "tile.png"};
  for (const fs::path& file : {root / "outside.png", folder / "stale.png", tile[0]}) {
    if (!exists(file)) make(file);
  }
  const std::string stamp = fmt::format("{:x}", mix(0, 4, time.time_since_epoch().count()));
  const fs::path path = folder / ".journal";
  write_file(path, replaced(replaced(input, "STAMP", stamp), "ROOT", root));

  Journal first(path);
  first.make(tile, 1, [&] { make(tile[0]); });
  const Statistics measured = first.statistics(2, [] { return Statistics{{1, 2}, 3, 4, 5}; });
  first.finish();
  require(exists(root / "outside.png"), "a journal deletes nothing outside its folder");
  require(exists(tile[0]), "a journal deletes nothing that this build made");
  Journal second(path);
  require(second.has(tile, 1), "a finished journal knows its files");
  require(second.statistics(2, [] { return Statistics(); }).valid == measured.valid, "it knows its statistics");
}

}  // namespace esker::fuzz
