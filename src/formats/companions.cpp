#include "formats/companions.h"

#include <fmt/format.h>

#include <array>
#include <sstream>

#include "core/text.h"
#include "formats/gis.h"
#include "formats/provenance.h"
#include "formats/sidecar.h"
#include "platform/output_guards.h"

namespace esker {
namespace {

namespace fs = std::filesystem;
// Other files of the same stem.
std::vector<fs::path> siblings(const fs::path& path, Endings extensions) {
  std::vector<fs::path> files = files_named(fs::path(path).replace_extension(), extensions);
  std::erase(files, path);
  return files;
}

// The data, or world files, that would take a coordinate system from the same .prj as `grid`.
std::vector<fs::path> prj_sharers(const fs::path& grid) {
  return siblings(grid,
                  {".shp", ".bil", ".bip", ".bsq", ".flt", ".grd", ".sdat", ".xyz", ".pgw", ".tfw", ".jgw", ".wld"});
}

// esker writes a .prj as one line, before its grid. One that is newer was added by hand.
bool is_own_prj(const fs::path& prj, const fs::path& grid) {
  const std::string text = start_of(prj);
  std::error_code missing;
  return prj == prj_path(grid) && text.ends_with(']') && text.find('\n') == std::string::npos && is_own_output(grid) &&
         last_write_time(prj, missing) <= last_write_time(grid, missing) && prj_sharers(grid).empty();
}

std::vector<fs::path> check_prj(const fs::path& grid, const std::string& crs) {
  std::vector<fs::path> stale;
  const std::vector<fs::path> found = siblings(grid, {".prj"});
  if (std::ranges::any_of(found, [&](const fs::path& prj) { return states_crs(prj, crs); })) return stale;
  if (found.empty() && crs.empty()) return stale;
  if (const std::vector<fs::path> sharers = prj_sharers(grid); !sharers.empty()) {
    throw InputError(fmt::format("cannot write {}: it would share {} with {}, whose coordinate system is not its own",
                                 grid.string(), prj_path(grid).string(), sharers.front().string()),
                     "give the output another name or folder");
  }
  for (const fs::path& prj : found) {
    if (!has_content(prj) || is_own_prj(prj, grid)) {
      if (crs.empty()) stale.push_back(prj);
    } else if (crs.empty()) {
      throw InputError(fmt::format("cannot write {}: the terrain has no coordinate system, but a GIS would take one "
                                   "from {}, which esker did not write for it",
                                   grid.string(), prj.string()),
                       "move or delete that, give the output another name, or state the same system as world.crs");
    } else {
      throw_foreign(prj);
    }
  }
  return stale;
}

// A world file holds a pixel's width, two rotations, its negative height, and the north-west pixel's centre.
bool gives_place(const fs::path& world_file, const HeightmapLayout& layout) {
  std::array<double, 6> stated{};
  std::istringstream text(start_of(world_file));
  text.imbue(std::locale::classic());
  for (double& number : stated) text >> number;
  const auto& [origin, size] = layout.extent;
  const Vec2 corner_miss{stated[4] - origin.x, stated[5] - origin.y - size.y};
  const Vec2 size_miss{(stated[0] - layout.spacing.x) * double(layout.columns),
                       (stated[3] + layout.spacing.y) * double(layout.rows)};
  return text && stated[1] == 0 && stated[2] == 0 && length(corner_miss) + length(size_miss) < layout.spacing.x / 100;
}

// A GIS reads no sidecar, so a user may have placed esker's PNG by hand. That holds while its grid stays the same.
bool has_same_grid(const fs::path& png, const HeightmapLayout& layout) {
  if (!is_own_sidecar(sidecar_path(png))) return false;
  try {
    const HeightmapInfo earlier = read_sidecar(png, std::nullopt).value_or(Sidecar{}).info;
    return earlier.columns == layout.columns && earlier.rows == layout.rows && earlier.extent == layout.extent;
  } catch (const InputError&) {
    return false;
  }
}

std::vector<fs::path> check_world_files(const fs::path& raster, const HeightmapLayout& layout) {
  const bool png = has_extension(raster, {".png"});
  std::vector<fs::path> stale;
  for (const fs::path& file :
       png ? siblings(raster, {".pgw", ".pngw", ".wld"}) : siblings(raster, {".tfw", ".tifw", ".tiffw", ".wld"})) {
    if (gives_place(file, layout) || (png && has_same_grid(raster, layout))) continue;
    const bool shared = has_extension(file, {".wld"}) &&
                        !siblings(raster, {".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".gif", ".webp"}).empty();
    if (has_content(raster) && !shared) {
      stale.push_back(file);
    } else if (png || !shared) {  // A GeoTIFF's own place wins over another picture's .wld.
      throw InputError(fmt::format("cannot write {}: a GIS would put it in the wrong place, by the world file {}",
                                   raster.string(), file.string()),
                       "move or delete that, or give the output another name or folder");
    }
  }
  return stale;
}

}  // namespace

fs::path prj_path(const fs::path& grid) { return fs::path(grid).replace_extension(".prj"); }

bool states_crs(const fs::path& prj, const std::string& crs) {
  const std::string text = start_of(prj);
  if (text.empty() || crs.empty()) return false;
  const std::string wkt = esri_wkt(crs);
  try {
    return text == wkt || same_crs(text, crs) || same_crs(text, wkt);
  } catch (const InputError&) {
    return false;  // It states none.
  }
}

void refuse_foreign_sidecar(const fs::path& heightmap) {
  if (!has_sidecar(heightmap)) return;
  const fs::path sidecar = sidecar_path(heightmap);
  if (has_content(sidecar) && !is_own_sidecar(sidecar)) throw_foreign(sidecar);
}

std::vector<fs::path> check_companions(const fs::path& heightmap, const HeightmapLayout& layout) {
  refuse_foreign_sidecar(heightmap);
  if (has_extension(heightmap, {".asc"})) return check_prj(heightmap, layout.crs);
  if (has_extension(heightmap, {".png", ".tif", ".tiff"})) return check_world_files(heightmap, layout);
  return {};
}

std::vector<fs::path> own_companions(const fs::path& output) {
  if (has_extension(output, {".asc"}) && is_own_prj(prj_path(output), output)) return {prj_path(output)};
  const fs::path sidecar = output.string() + ".json";
  if (has_sidecar(output) && is_own_sidecar(sidecar)) return {sidecar};
  return {};
}

}  // namespace esker
