#include "formats/provenance.h"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "formats/sidecar.h"
#include "formats/tiff_tiles.h"
#include "platform/output_guards.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

// esker's encoder gives the two bytes of the zlib header a chunk of their own, right after the PNG's header.
bool is_own_png(std::string_view start) {
  return start.starts_with("\x89PNG") && start.substr(0, 41).find({"\0\0\0\2IDAT", 8}) != std::string_view::npos;
}

bool is_own_ascii_grid(std::string_view start) {
  constexpr std::size_t kLongestHeader = 256;
  return start.starts_with("ncols ") && !start.starts_with("ncols  ") &&
         start.substr(0, kLongestHeader).find("\nNODATA_value -99999.0\n") != std::string_view::npos;
}

// One feature a line, its properties first, and positions with three or eight decimals.
bool is_own_geojson(std::string_view start) {
  const auto has = [&](std::string_view text) { return start.find(text) != std::string_view::npos; };
  if (!start.starts_with(R"({"type":"FeatureCollection",)")) return false;
  if (has("\"features\":[\n]}")) return true;
  const std::size_t comma = start.find(',', start.find(R"("coordinates":[)"));
  if (comma == std::string_view::npos) return false;
  return has("\"features\":[\n{\"type\":\"Feature\",\"properties\":{") &&
         (start[comma - 4] == '.' || start[comma - 9] == '.');
}

// The tags of the first directory whose values fit in their entries (TIFF 6.0, section 2; BigTIFF's are wider).
std::map<Index, Index> tiff_tags(const File& file) {
  const auto number = [&](Index offset, Index bytes) {
    Index value = 0;
    if (offset >= 0 && offset <= file.size() - bytes) {
      file.read(offset, std::as_writable_bytes(std::span(&value, 1)).first(bytes));
    }
    return value;
  };
  constexpr Index kBigTiff = 43, kMostTags = 64;
  const Index word = number(2, 2) == kBigTiff ? 8 : 4;
  const Index count_bytes = word == 8 ? 8 : 2;
  const Index directory = number(word, word);
  std::map<Index, Index> tags;
  for (Index i = 0, count = std::min(number(directory, count_bytes), kMostTags); i < count; ++i) {
    const Index entry = directory + count_bytes + i * (4 + 2 * word);
    tags[number(entry, 2)] = number(entry + 4 + word, word);
  }
  return tags;
}

// Deflated tiles of floats, with the floating-point predictor and NaN for voids, and no other program's name.
bool is_own_tiff(const fs::path& path) {
  constexpr Index kCompression = 259, kSoftware = 305, kPredictor = 317, kTileWidth = 322, kGdalNoData = 42113;
  constexpr Index kDeflate = 8, kFloatingPoint = 3, kNan = 'n' | 'a' << 8 | 'n' << 16;
  std::map<Index, Index> tags = tiff_tags(File::open(path));
  return !tags.contains(kSoftware) && tags[kCompression] == kDeflate && tags[kPredictor] == kFloatingPoint &&
         tags[kTileWidth] == kTiffTileSide && tags[kGdalNoData] == kNan;
}

}  // namespace

bool has_content(const fs::path& path) {
  std::error_code no_file;
  return file_size(path, no_file) > 0 && !no_file;
}

std::string start_of(const fs::path& path) {
  if (!has_content(path)) return "";
  std::string start(1 << 16, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  std::erase(start, '\r');
  return start;
}

bool is_own_sidecar(const fs::path& path) {
  nlohmann::json keys = nlohmann::json::parse(start_of(path), nullptr, /*allow_exceptions=*/false);
  if (!keys.is_object()) return false;
  for (const char* key : {"version", "columns", "rows", "origin", "size"}) {
    if (keys.erase(key) == 0) return false;
  }
  for (const char* key : {"range", "crs"}) keys.erase(key);
  return keys.empty();
}

bool is_own_output(const fs::path& path) {
  const std::string start = start_of(path);
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".png") return is_own_png(start);
  if (extension == ".asc") return is_own_ascii_grid(start);
  if (extension == ".tif" || extension == ".tiff") return start.starts_with("II") && is_own_tiff(path);
  if (extension == ".geojson") return is_own_geojson(start);
  if (extension == ".glb") return start.find(R"("generator":"esker")") != std::string::npos;
  if (extension == ".obj") return start.starts_with("# esker:");
  if (extension == ".ply") return start.starts_with("ply\nformat binary_little_endian 1.0\ncomment esker:");
  if (extension == ".stl") return start.starts_with("esker:");
  if (!has_content(path)) return false;
  recover_pair(path);
  return is_own_sidecar(sidecar_path(path));
}

void refuse_foreign(const fs::path& path) {
  if (has_content(path) && !is_own_output(path)) throw_foreign(path);
}

void throw_foreign(const fs::path& path) {
  throw InputError(fmt::format("{} is not as esker wrote it, and this build would replace it", path.string()),
                   "move or delete it, or give the output another name or folder");
}

}  // namespace esker
