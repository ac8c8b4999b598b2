// What the tests of recipes, terrains and the C API share.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <esker/esker.hpp>
#include <fstream>
#include <sstream>

namespace fixtures {

namespace fs = std::filesystem;

inline fs::path source(const std::string& path) { return fs::path(ESKER_SOURCE_DIR) / path; }

constexpr auto kEroded = R"(seed = 3
[world]
size = "4 km"
resolution = 129
[[layer]]
op = "noise"
amplitude = 600
[[layer]]
op = "erode"
bake = 129
[[layer]]
op = "blur"
radius = 60
mask = "steep"
[[field.steep]]
op = "slope"
between = [10, 90]
feather = 5
)";

class Folder {
 public:
  Folder() {
    std::string pattern = fs::temp_directory_path() / "esker-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("no temporary folder");
    path_ = pattern;
  }
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  fs::path operator/(const std::string& name) const { return path_ / name; }
  fs::path write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  fs::path path_;
};

inline std::string file_bytes(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

// So that voids and signed zeros compare too.
inline std::string bytes_of(const std::vector<float>& samples) {
  return {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float)};
}
inline std::string whole(const esker::Terrain& terrain) { return bytes_of(terrain.read(terrain.grid().whole())); }

// What a shell command prints, which must succeed.
inline std::string output_of(const std::string& command) {
  const Folder folder;
  EXPECT_EQ(std::system((command + " > '" + (folder / "out").string() + "'").c_str()), 0) << command;
  return file_bytes(folder / "out");
}

// The samples that the command line writes.
inline std::string built(const fs::path& recipe, const std::string& options = "") {
  const Folder folder;
  output_of("'" ESKER_PROGRAM "' build '" + recipe.string() + "' -o '" + (folder / "a.r32").string() + "' " + options);
  return file_bytes(folder / "a.r32");
}

// The message of the InputError that `work` throws.
inline std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const esker::InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace fixtures
