#include <gmock/gmock.h>
#include <unistd.h>

#include <esker/esker.hpp>
#include <fstream>
#include <future>
#include <map>
#include <set>
#include <sstream>

#include "fixtures.h"

namespace {

namespace fs = std::filesystem;
using esker::Keys;
using esker::Recipe;
using esker::Terrain;
using fixtures::file_bytes;
using testing::HasSubstr;
using testing::ThrowsMessage;

// But for the hidden journals, which hold times.
std::map<std::string, std::string> files_in(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (is_regular_file(path) && !path.filename().string().starts_with('.')) {
      files[path.lexically_relative(folder)] = file_bytes(path);
    }
  }
  return files;
}

std::string without_seconds(std::string json) {
  const std::size_t start = json.rfind("\"seconds\"");
  return json.erase(start, json.find('\n', start) - start);
}

class LibraryCommands : public testing::Test {
 protected:
  void SetUp() override {
    create_directories(out_);
    std::ofstream(folder_ / "hills.toml") << "world = {size = 2000, resolution = 65}\nlayer = [{op = 'noise'}]\n";
    std::ofstream(folder_ / "globe.toml") << "[planet]\n[[layer]]\nop = 'noise'\noctaves = 2\n";
    std::ofstream(folder_ / "sea.toml") << "world = {size = 200, resolution = 33}\nlayer = [{op = 'ocean', loop = 4}]";
  }
  void TearDown() override { remove_all(folder_); }

  Terrain load(const std::string& name) const { return Terrain(Recipe::load(folder_ / name)); }

  // Returns its standard output.
  std::string run(const std::string& arguments) const {
    const std::string command = "cd '" + folder_.string() + "' && '" ESKER_PROGRAM "' " + arguments + " >told 2>errors";
    EXPECT_EQ(std::system(command.c_str()), 0) << file_bytes(folder_ / "errors");  // NOLINT(cert-env33-c)
    return file_bytes(folder_ / "told");
  }

  void expect_same_build(const std::string& recipe, const std::string& name, const Keys& keys,
                         const std::string& flags) const {
    SCOPED_TRACE(name + " " + flags);
    const auto take_files = [&] {
      auto files = files_in(out_);
      remove_all(out_);
      create_directory(out_);
      return files;
    };
    const std::string json = run("build " + recipe + " --json -o '" + (out_ / name).string() + "' " + flags);
    const auto expected = take_files();
    const esker::Report report = load(recipe).write(out_ / name, keys);
    EXPECT_FALSE(expected.empty());
    EXPECT_TRUE(take_files() == expected);
    EXPECT_EQ(without_seconds(report.json), without_seconds(json));
    EXPECT_THAT(report.text, HasSubstr("wrote " + out_.string()));
  }

  const fs::path folder_ = fs::temp_directory_path() / ("esker-commands-" + std::to_string(getpid()));
  const fs::path out_ = folder_ / "out";
};

TEST_F(LibraryCommands, HeightmapsAreTheCommandLines) {
  expect_same_build("hills.toml", "a.r32", {}, "");
  expect_same_build("hills.toml", "a.png", {{"range", {-900, 900.5}}, {"resolution", {33, 17}}},
                    "--range=-900,900.5 --resolution 33x17");
  expect_same_build("hills.toml", "a.r16", {{"tile", 17}, {"window", "8,8,33,33"}}, "--tile 17 --window 8,8,33,33");
  expect_same_build("hills.toml", "a.png", {{"field", "normal"}}, "--field normal");
  expect_same_build("sea.toml", "a{frame}.png", {{"frames", 2}}, "--frames 2");
}

TEST_F(LibraryCommands, MeshesAndRiversAreTheCommandLines) {
  expect_same_build("hills.toml", "a.glb", {{"max_error", 0.5}, {"lods", 1}}, "--max-error 0.5 --lods 1");
  expect_same_build("hills.toml", "a.stl", {{"print-size", "10 cm"}}, "--print-size 100");
  expect_same_build("hills.toml", "a.geojson", {}, "");
}

TEST_F(LibraryCommands, AConsumersFolderIsTheCommandLines) {
  expect_same_build("hills.toml", "scene", {{"for", "unity"}, {"tile", 33}}, "--for unity --tile 33");
}

TEST_F(LibraryCommands, APyramidIsTheCommandLines) {
  expect_same_build("globe.toml", "tiles", {{"for", "cesium"}, {"levels", {0, 1}}}, "--for cesium --levels 0-1");
}

TEST_F(LibraryCommands, APartOfAPlanetHasTheTerrainsResolution) {
  run("build globe.toml -o part.r32 --bounds 0,0,20,10 --resolution 21");
  load("globe.toml").with_resolution(21).write(out_ / "part.r32", {{"bounds", {0, 0, 20, 10}}});
  EXPECT_EQ(file_size(out_ / "part.r32"), 21 * 11 * sizeof(float));
  EXPECT_TRUE(file_bytes(out_ / "part.r32") == file_bytes(folder_ / "part.r32"));
}

TEST_F(LibraryCommands, PicturesAreTheCommandLines) {
  const auto expect_same = [&](const std::string& input, const Keys& keys, const std::string& flags) {
    run("render " + input + " -o picture.png " + flags);
    const std::vector<std::byte> png = load(input).picture(keys);
    EXPECT_TRUE(std::string_view(reinterpret_cast<const char*>(png.data()), png.size()) ==
                file_bytes(folder_ / "picture.png"))
        << input << flags;
  };
  expect_same("hills.toml", {{"size", 200}}, "--size 200");
  expect_same("hills.toml", {{"view", "perspective"}, {"size", {96, 64}}}, "--view perspective --size 96x64");
  run("build hills.toml -o stored.r32");
  expect_same("stored.r32", {{"size", 200}}, "--size 200");
}

TEST_F(LibraryCommands, InfoIsTheCommandLines) {
  const esker::Report report = load("hills.toml").info({{"field", "slope"}});
  EXPECT_EQ(report.text, run("info hills.toml --field slope"));
  EXPECT_EQ(without_seconds(report.json), without_seconds(run("info hills.toml --field slope --json")));
}

TEST_F(LibraryCommands, ABadOptionIsNamedAndNothingIsWritten) {
  const Terrain terrain = load("hills.toml");
  const auto expect_refused = [&](const std::string& name, const Keys& keys, const std::string& message) {
    EXPECT_THAT([&] { terrain.write(out_ / name, keys); }, ThrowsMessage<esker::InputError>(HasSubstr(message)));
  };
  expect_refused("a.glb", {{"max_eror", 1}}, "did you mean \"max-error\"?");
  expect_refused("a.glb", {{"max_error", 1}, {"max-error", 2}}, "given twice");
  expect_refused("a.png", {{"lods", 1}}, "--lods has no effect on a heightmap");
  expect_refused("a.png", {{"tile", 32.5}}, "--tile takes a whole number");
  expect_refused("a.png", {{"tile", true}}, "not \"true\"");
  expect_refused("a.png", {{"range", {0, std::numeric_limits<double>::quiet_NaN()}}}, "--range takes LOW,HIGH");
  expect_refused("a.png", {{"seed", 1}}, "in the recipe");
  expect_refused("a.jpg", {}, "names no format");
  expect_refused("a", {{"for", "untiy"}}, "did you mean \"unity\"?");
  EXPECT_THAT(
      [&] {
        terrain.picture({{"sun", {90, 20}}});
      },
      ThrowsMessage<esker::InputError>(HasSubstr("a map has no --sun")));
  EXPECT_THAT([&] { terrain.info({{"tile", 3}}); }, ThrowsMessage<esker::InputError>(HasSubstr("info has no option")));
  EXPECT_TRUE(fs::is_empty(out_));
}

TEST_F(LibraryCommands, AClippingRangeIsAWarning) {
  std::string warnings;
  load("hills.toml").write(out_ / "a.png", {{"range", "0,1"}}, {.on_warning = [&](auto warning) {
                             warnings += warning;
                           }});
  EXPECT_THAT(warnings, HasSubstr("--range clips some"));
}

TEST_F(LibraryCommands, WritingAgainDoesNotErodeAgain) {
  const Terrain terrain(Recipe::load(folder_ / "hills.toml").layer("erode", {{"bake", 65}}));
  const auto stages = [&](const Keys& keys) {
    std::set<std::string> seen;
    terrain.write(out_ / "a.r32", keys, {.on_report = [&](auto stage, double) { seen.emplace(stage); }});
    return seen;
  };
  EXPECT_THAT(stages({}), testing::Contains("eroding"));
  EXPECT_THAT(stages({}), testing::Not(testing::Contains("eroding")));
  EXPECT_THAT(stages({{"resolution", 129}}), testing::Not(testing::Contains("eroding")));
}

TEST_F(LibraryCommands, TilesOfOneArrayAreNotKeptForAnother) {
  for (const float height : {1.0F, 2.0F}) {
    Terrain(Recipe().array(std::vector(25, height), 5, 5)).write(out_ / "a.r32", {{"tile", 3}});
    EXPECT_THAT(Terrain(Recipe::load(out_ / "a_x1_y1.r32")).read({0, 0, 3, 3}), testing::Each(height));
  }
}

TEST_F(LibraryCommands, ThreadsWriteOneTerrainToDifferentPaths) {
  const Terrain terrain = load("hills.toml");
  std::vector<std::future<esker::Report>> writes;
  for (const std::string name : {"0", "1", "2", "3"}) {
    writes.push_back(std::async(std::launch::async, [&, name] {
      return terrain.write(out_ / name, {{"for", "unreal"}, {"resolution", 127}});
    }));
  }
  for (auto& write : writes) write.get();
  terrain.write(out_ / "alone", {{"for", "unreal"}, {"resolution", 127}});
  for (const char* name : {"0", "1", "2", "3"}) EXPECT_TRUE(files_in(out_ / name) == files_in(out_ / "alone")) << name;
}

}  // namespace
