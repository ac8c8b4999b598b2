#include "import/files.h"

#include "formats/gis.h"
#include "formats/reading.h"
#include "import/mosaic.h"

namespace esker::ops {
namespace {

namespace fs = std::filesystem;

class Relabelled final : public HeightmapReader {
 public:
  Relabelled(std::shared_ptr<const HeightmapReader> file, HeightmapInfo info)
      : file_(std::move(file)), info_(std::move(info)) {}

  const HeightmapInfo& info() const override { return info_; }
  void read(View out) const override { file_->read(out); }

 private:
  std::shared_ptr<const HeightmapReader> file_;
  HeightmapInfo info_;
};

// An equirectangular map that goes all round its planet is a map in degrees, which wraps at its seam.
std::shared_ptr<const HeightmapReader> in_degrees_if_global(std::shared_ptr<const HeightmapReader> file) {
  HeightmapInfo info = file->info();
  if (!info.extent || info.in_degrees || info.crs.empty() || info.columns < 2) return file;
  const std::optional<PlateCarree> map = plate_carree(info.crs);
  if (!map) return file;
  const auto degrees = [&](Vec2 metres) {
    return Vec2{metres.x / map->metres_a_degree.x, metres.y / map->metres_a_degree.y};
  };
  const Extent extent{map->origin + degrees(info.extent->origin), degrees(info.extent->size)};
  if (extent.size.x * (double(info.columns) + 0.25) / double(info.columns - 1) < 360) return file;
  info.extent = extent;
  info.crs = map->geographic_crs;
  info.in_degrees = true;
  return std::make_shared<Relabelled>(std::move(file), std::move(info));
}

}  // namespace

OpenedFiles open_files(const SourceKeys& keys) {
  ReadOptions reading = keys.reading;
  reading.all_codes = keys.range.has_value();
  if (keys.units && keys.units != SourceKeys::Units::m) reading.applied_unit = metres_in(*keys.units);
  auto heights = open_mosaic({keys.path.begin(), keys.path.end()}, [keys, reading](const fs::path& file) {
    return in_metres(open_heightmap(file, reading), file.string(), keys);
  });
  if (keys.on_globe) heights = in_degrees_if_global(std::move(heights));
  return {heights, is_mosaic(*heights)};
}

std::shared_ptr<const HeightmapReader> open_as_stored(const fs::path& path) {
  return open_mosaic({path}, [](const fs::path& file) {
    return in_metres(open_heightmap(file), file.string(), SourceKeys{.as_heights = false});
  });
}

}  // namespace esker::ops
