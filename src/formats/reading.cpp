#include "formats/reading.h"

#include <array>

#include "core/text.h"
#include "formats/file.h"

namespace esker {

namespace fs = std::filesystem;

std::unique_ptr<HeightmapReader> open_heightmap(const fs::path& path, const ReadOptions& options) {
  if (options != ReadOptions{}) throw unreadable(path, "its format takes no options");
  return open_heightmap(path);
}

bool is_heightmap_name(const fs::path& path) {
  constexpr std::array<std::string_view, 23> kExtensions = {
      ".asc", ".bil", ".bt",  ".dem", ".dt0", ".dt1", ".dt2", ".exr", ".f32", ".flt",  ".grd", ".hgt",
      ".img", ".nc",  ".png", ".r16", ".r32", ".r8",  ".raw", ".ter", ".tif", ".tiff", ".xyz"};
  return !path.filename().string().starts_with('.') &&
         std::ranges::count(kExtensions, lowercase(path.extension().string())) > 0;
}

}  // namespace esker
