// What the tests of Godot, MuJoCo and Gazebo share.
#pragma once

#include <gmock/gmock.h>

#include <sstream>

#include "formats/heightmap.h"
#include "support/files.h"
#include "targets/lopsided.h"

namespace esker::test {

// What lies between each `before` and the `after` that follows it.
inline std::vector<std::string> each_between(const std::string& text, const std::string& before,
                                             const std::string& after) {
  std::vector<std::string> parts;
  for (std::size_t at = text.find(before); at != std::string::npos; at = text.find(before, at)) {
    at += before.size();
    parts.push_back(text.substr(at, text.find(after, at) - at));
  }
  return parts;
}

inline std::string between(const std::string& text, const std::string& before, const std::string& after) {
  return each_between(text, before, after).at(0);
}

inline std::vector<double> numbers_in(const std::string& text) {
  std::istringstream stream(text);
  std::vector<double> numbers;
  for (double number = 0; stream >> number;) numbers.push_back(number);
  return numbers;
}

// The samples as they are stored: these files have no sidecar.
inline Raster stored(const std::filesystem::path& path) {
  const auto file = open_heightmap(path);
  Raster samples(file->info().columns, file->info().rows);
  file->read(samples.view());
  return samples;
}

// The message with which the request is refused, before anything is written.
inline std::string refusal(const std::string& recipe, ConsumerRequest request) {
  const TempFolder folder;
  request.folder = folder / "out";
  try {
    export_for_consumer(load(recipe), request);
  } catch (const InputError& error) {
    EXPECT_THAT(folder.names(), testing::IsEmpty());
    return error.what();
  }
  return "";
}

inline const std::string kLevel = R"(
world = {size = 32, resolution = 33}
layer = [{op = "shape", type = "rectangle", size = 1000, feather = 0, height = -7.5}])";

// It rises 100 m to the east.
inline std::string ramp(const std::string& world) {
  return "world = {" + world + R"(}
layer = [{op = "shape", type = "gradient", points = [[0, 0], [4096, 0]], height = 100}])";
}

inline const std::string kAwkwardName = "a \"b\" <c> & 'd' \\ -->\nrun()";

}  // namespace esker::test
