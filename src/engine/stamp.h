// Tells, without reading a file, whether it has changed.
#pragma once

#include <filesystem>

#include "core/hash.h"

namespace esker {

// A missing file has a stamp too.
inline Hash mix_stamp(Hash seed, const std::filesystem::path& file) {
  std::error_code missing;
  return mix(seed, file_size(file, missing), last_write_time(file, missing).time_since_epoch().count());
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
  return seed;
}

}  // namespace esker
