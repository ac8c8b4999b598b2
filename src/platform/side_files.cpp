#include "platform/side_files.h"

#include <fstream>

#include "core/text.h"
#include "platform/output_file.h"
#include "platform/output_guards.h"

namespace esker {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, Endings extensions) {
  return std::ranges::count(extensions, lowercase(path.extension().string())) > 0;
}

bool has_sidecar(const fs::path& path) { return has_extension(path, {".png", ".r16", ".r32", ".exr", ".ter"}); }

std::vector<fs::path> files_named(const fs::path& start, Endings endings) {
  std::vector<fs::path> files;
  for (const std::string_view ending : endings) {
    std::string upper(ending);
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c;
    for (const std::string& spelling : {std::string(ending), upper}) {
      fs::path file = start.string() + spelling;
      if (std::error_code missing; is_regular_file(file, missing)) files.push_back(std::move(file));
    }
  }
  return files;
}

fs::path sidecar_path(const fs::path& heightmap) {
  const fs::path own = heightmap.string() + ".json";
  std::error_code error;
  return fs::exists(own, error) ? own : fs::path(past_links(heightmap).string() + ".json");
}

void remove_gis_caches(const fs::path& path) {
  if (!has_sidecar(path) && !has_extension(path, {".tif", ".tiff", ".asc", ".raw"})) return;
  std::vector<fs::path> caches = files_named(path, {".aux.xml", ".ovr", ".msk"});
  if (!caches.empty()) {
    std::ranges::move(files_named(path, {".ovr.aux.xml", ".ovr.ovr", ".msk.ovr", ".msk.aux.xml"}),
                      std::back_inserter(caches));
  }
  // Erdas's overviews name their raster. Other programs use these extensions too.
  for (const fs::path& start : {path, fs::path(path).replace_extension()}) {
    for (const fs::path& file : files_named(start, {".aux"})) {
      std::string head(1 << 16, '\0');
      head.resize(std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head)).gcount());
      if (head.starts_with("EHFA_HEADER_TAG") && head.find(path.filename().string() + '\0') != std::string::npos) {
        caches.push_back(file);
      }
    }
  }
  for (const fs::path& file : caches) {
    std::error_code failure;
    if (!is_protected(file)) fs::remove(file, failure);
    if (failure) throw_unwritable(file, failure.value());
  }
}

}  // namespace esker
