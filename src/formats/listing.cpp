// Which files of a folder or a zip are heightmaps.
#include <array>
#include <set>

#include "core/text.h"
#include "formats/archive.h"
#include "platform/file.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 24> kExtensions = {
    ".asc", ".bil", ".bt", ".cub", ".dem", ".dt0", ".dt1", ".dt2", ".exr", ".f32", ".flt",  ".grd",
    ".hgt", ".img", ".nc", ".png", ".r16", ".r32", ".r8",  ".raw", ".ter", ".tif", ".tiff", ".xyz"};

std::string name_of(const fs::path& path) { return lowercase(path.filename().string()); }
std::string extension_of(const fs::path& path) { return lowercase(path.extension().string()); }
bool is_hidden(const fs::path& path) { return name_of(path).starts_with('.'); }
bool is_gzip(const fs::path& path) { return extension_of(path) == ".gz"; }
bool has_heightmap_extension(const fs::path& path) { return std::ranges::count(kExtensions, extension_of(path)) > 0; }

// A download's pictures are previews, unless it holds nothing else.
std::vector<fs::path> heightmaps_in_zip(const fs::path& zip) {
  std::vector<fs::path> models;
  std::vector<fs::path> pictures;
  for (const fs::path& file : files_in_zip(zip)) {
    if (is_hidden(file)) continue;
    if (is_picture_name(file) || extension_of(file) == ".png") {
      pictures.push_back(file);
    } else if (has_heightmap_extension(file) || name_of(file) == "hdr.adf") {
      models.push_back(file);
    }
  }
  return models.empty() ? pictures : models;
}

std::vector<fs::path> heightmaps_in_folder(const fs::path& folder) {
  std::vector<fs::path> plain;
  std::vector<fs::path> packed;
  std::vector<fs::path> grids;
  std::vector<fs::path> pictures;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    const fs::path& path = entry.path();
    if (is_hidden(path)) continue;
    if (std::error_code gone; entry.is_directory(gone)) {
      if (arcinfo_header(path)) grids.push_back(path);
    } else if (is_zip(path)) {
      std::ranges::move(heightmaps_in_zip(path), std::back_inserter(packed));
    } else if (is_heightmap_name(path)) {
      (is_gzip(path) ? packed : is_picture_name(path) ? pictures : plain).push_back(path);
    }
  }
  if (failure) throw InputError("cannot read the folder " + folder.string() + ": " + failure.message());
  if (plain.empty()) return !packed.empty() ? packed : !grids.empty() ? grids : pictures;

  std::set<std::string> names;
  for (const fs::path& file : plain) names.insert(name_of(file));
  for (const fs::path& file : packed) {
    if (!names.contains(name_of(is_gzip(file) ? file.stem() : file))) plain.push_back(file);  // Not yet unpacked.
  }
  return plain;
}

}  // namespace

bool is_picture_name(const fs::path& path) {
  constexpr std::array<std::string_view, 5> kPictures = {".bmp", ".jpeg", ".jpg", ".tga", ".webp"};
  return std::ranges::count(kPictures, extension_of(path)) > 0;
}

bool is_heightmap_name(const fs::path& path) {
  return !is_hidden(path) && (has_heightmap_extension(is_gzip(path) ? path.stem() : path) || is_picture_name(path) ||
                              extension_of(path) == ".zip");
}

std::optional<fs::path> arcinfo_header(const fs::path& folder) {
  for (const char* name : {"hdr.adf", "HDR.ADF"}) {
    if (std::error_code error; fs::exists(folder / name, error)) return folder / name;
  }
  return {};
}

std::vector<fs::path> heightmap_files(const fs::path& path) {
  std::error_code error;
  const bool zip = is_zip(path);
  if (!zip && (!fs::is_directory(path, error) || arcinfo_header(path))) return {path};
  std::vector<fs::path> files = zip ? heightmaps_in_zip(path) : heightmaps_in_folder(path);
  if (files.empty() && zip) {
    throw unreadable(path, "it holds no heightmap",
                     "unpack any archives within it, or name a file as in " + (path / "points.csv").string());
  }
  if (files.empty()) {
    throw InputError("the folder " + path.string() + " holds no heightmap",
                     "unpack any archives but .zip and .gz; folders within it are not searched");
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace esker
