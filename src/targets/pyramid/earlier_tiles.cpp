#include "targets/pyramid/earlier_tiles.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "platform/file.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

// From LEVEL/X/Y.EXTENSION.
std::optional<MapAddress> address_of(const fs::path& file, const fs::path& folder, const Pyramid& pyramid) {
  const int level = to_number<int>(file.parent_path().parent_path().filename().string()).value_or(-1);
  const MapAddress at{level, to_number<Index>(file.parent_path().filename().string()).value_or(-1),
                      to_number<Index>(file.stem().string()).value_or(-1)};
  if (level < 0 || level > kDeepestMapLevel || std::min(at.x, at.y) < 0) return std::nullopt;
  if (at.x >= tiles_across(pyramid.format(), level) || at.y >= tiles_down(level)) return std::nullopt;
  return file == folder / pyramid.path_of(at) ? std::optional(at) : std::nullopt;
}

bool holds(const fs::path& path, const std::string& bytes) {
  const File file = File::open(path);
  if (file.size() != std::ssize(bytes)) return false;
  std::string stored(bytes.size(), '\0');
  file.read(0, std::as_writable_bytes(std::span(stored)));
  return stored == bytes;
}

// None if the index is missing, as after a stopped build, or was edited past reading.
std::optional<Extent> bounds_in(const fs::path& index) {
  try {
    const auto [west, south, east, north] =
        nlohmann::json::parse(std::ifstream(index)).at("bounds").get<std::array<double, 4>>();
    if (west < -180 || west > east || east > 180 || south < -90 || south > north || north > 90) return std::nullopt;
    return Extent{{west, south}, {east - west, north - south}};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

EarlierTiles find_earlier_tiles(const Terrain& planet, const Pyramid& asked, const fs::path& folder,
                                const Journal& journal, const Progress& progress) {
  EarlierTiles earlier;
  std::vector<MapAddress> unsure;
  bool any_same = false;
  for (const fs::path& file : journal.files()) {
    progress.check();
    const std::optional<MapAddress> at = address_of(file, folder, asked);
    if (!at || (any_same && asked.contains(*at))) continue;
    const bool same = journal.has({&file, 1}, map_tile_key(planet, asked.format(), *at));
    any_same = any_same || same;
    if (!asked.contains(*at)) (same ? earlier.same_land : unsure).push_back(*at);
  }
  if (!unsure.empty()) {
    const MapAddress deepest = std::ranges::max(unsure, {}, &MapAddress::level);
    if (holds(folder / asked.path_of(deepest), make_map_tile(planet, asked.format(), deepest, progress).bytes)) {
      any_same = true;
      earlier.same_land.insert(earlier.same_land.end(), unsure.begin(), unsure.end());
    } else {
      earlier.other_land = std::ssize(unsure);
    }
  }
  if (any_same) earlier.bounds = bounds_in(folder / asked.index_name());
  return earlier;
}

}  // namespace esker
