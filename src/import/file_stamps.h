// Tells, without reading a file, whether it has changed.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "recipe/input_stamps.h"

namespace esker {

// A missing file has a stamp too.
inline Hash mix_stamp(Hash seed, const std::filesystem::path& file) {
  std::error_code missing;
  return mix(seed, file_size(file, missing), last_write_time(file, missing).time_since_epoch().count());
}

// A folder that is one heightmap.
inline bool is_arcinfo_folder(const std::filesystem::path& path) {
  std::error_code missing;
  return exists(path / "hdr.adf", missing);
}

// The other files that hold an input's data: a PDS label's image, a shapefile's attributes, the zip that it is a member
// of, an ArcInfo grid's tiles.
inline std::vector<std::filesystem::path> data_files_of(const std::filesystem::path& input) {
  const auto beside = [&](const char* extension) { return std::filesystem::path(input).replace_extension(extension); };
  const std::string kind = lowercase(input.extension().string());
  if (kind == ".lbl" || kind == ".xml") return {beside(".img"), beside(".IMG")};
  if (kind == ".shp") return {beside(".dbf"), beside(".DBF"), beside(".shx"), beside(".SHX"), beside(".cpg")};
  std::error_code missing;
  for (auto archive = input.parent_path(); archive.has_relative_path(); archive = archive.parent_path()) {
    if (lowercase(archive.extension().string()) == ".zip" && is_regular_file(archive, missing)) return {archive};
  }
  if (kind != ".adf" && !is_arcinfo_folder(input)) return {};
  const std::filesystem::path folder = kind == ".adf" ? input.parent_path() : input;
  return {folder / "w001001.adf", folder / "w001001x.adf", folder / "hdr.adf", folder / "prj.adf"};
}

// With the files that describe a heightmap. Its sidecar lies beside it, or beside the file that it links to.
inline Hash mix_stamps(Hash seed, const std::string& heightmap) {
  std::error_code missing;
  const std::string target = std::filesystem::canonical(heightmap, missing);
  for (const std::string& file : {heightmap, heightmap + ".json", target + ".json", heightmap + ".aux.xml"}) {
    seed = mix_stamp(seed, file);
  }
  for (const char* ending : {".prj", ".hdr", ".tfw", ".pgw", ".pngw", ".wld"}) {
    seed = mix_stamp(seed, std::filesystem::path(heightmap).replace_extension(ending));
  }
  const auto mix_if_there = [&](const std::filesystem::path& file) {
    if (exists(file, missing)) seed = mix_stamp(seed, file);
  };
  for (const char* ending : {".JSON", ".json.txt", ".hdr", ".msk"}) mix_if_there(heightmap + ending);
  for (const char* ending : {".PRJ", ".HDR", ".TFW", ".PGW", ".WLD", ".tifw", ".jgw", ".JGW", ".bpw", ".BPW"}) {
    mix_if_there(std::filesystem::path(heightmap).replace_extension(ending));
  }
  for (const std::filesystem::path& file : data_files_of(heightmap)) seed = mix_stamp(seed, file);
  return seed;
}

// Of a heightmap, or of all that a folder holds. A folder lists its files in any order, so their stamps are summed.
inline Hash mix_file_or_folder(Hash seed, const std::string& path) {
  std::error_code no_folder;
  if (!std::filesystem::is_directory(path, no_folder)) return mix_stamps(seed, path);
  Hash sum = 0;
  for (const auto& entry : std::filesystem::directory_iterator(path, no_folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || (entry.is_directory(no_folder) && !is_arcinfo_folder(entry.path()))) continue;
    sum += mix_stamps(mix_text(0, name), entry.path());
  }
  return mix(seed, sum);
}

// The stamp with which each input was first seen, so that one piece of work never uses two versions of a file. Safe
// from many threads.
class InputVersions {
 public:
  // Throws InputError if `file` had another stamp before.
  void check(const std::filesystem::path& file, Hash stamp) {
    const std::scoped_lock lock(mutex_);
    if (first_.emplace(file, stamp).first->second != stamp) throw changed_input(file);
  }
  void check(const std::map<std::filesystem::path, Hash>& stamps) {
    for (const auto& [file, stamp] : stamps) check(file, stamp);
  }

 private:
  std::mutex mutex_;
  std::map<std::filesystem::path, Hash> first_;
};

}  // namespace esker
