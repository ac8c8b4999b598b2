// esker::core gives the whole library's bits, and says so where a recipe needs more.
#include <cmath>
#include <iomanip>

#include "../api/fixtures.h"

namespace {

using namespace fixtures;
using testing::AllOf;
using testing::HasSubstr;

TEST(Core, ErodesAsTheCommandLineDoes) {
  const Folder folder;
  const fs::path recipe = folder.write("a.toml", kEroded);
  EXPECT_EQ(whole(esker::Terrain(esker::Recipe::load(recipe))), built(recipe));
}

TEST(Core, LaysAnArrayAsTheCommandLineLaysItsFile) {
  std::vector<float> samples(33 * 33);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = i % 97 == 5 ? NAN : float(i * 7919 % 211);
  const Folder folder;
  folder.write("a.r32", bytes_of(samples));
  const std::string world = "world = {size = 900, resolution = 65}\n";
  const fs::path recipe = folder.write(
      "a.toml", world + "layer = [{op = 'import', path = 'a.r32'}, {op = 'import', path = 'a.r32', at = [300, 400]}]");
  esker::Recipe arrays = esker::Recipe::parse(world);
  arrays.array(samples, 33, 33).array(samples, 33, 33, {{"at", {300, 400}}});
  EXPECT_EQ(whole(esker::Terrain(arrays)), built(recipe));
}

TEST(Core, MeshesAndSelectsTiles) {
  const esker::Terrain terrain(esker::Recipe::parse(kEroded));
  EXPECT_EQ(terrain.mesh({0, 0, 9, 9}).triangles.size(), 128);
  EXPECT_LT(terrain.mesh({0, 0, 65, 65}, 20).triangles.size(), 2 * 64 * 64);
  EXPECT_FALSE(esker::TileSelector(terrain).select({.position = {2000, 0, 900}}).empty());
}

TEST(Core, NamesTheLineThatNeedsTheWholeLibrary) {
  const std::string land = "[[layer]]\nop = 'noise'\n";
  for (const auto& [text, place] :
       std::vector<std::pair<std::string, std::string>>{{"[[layer]]\nop = 'import'\npath = 'a.tif'", "recipe:3:8"},
                                                        {"[planet]\n[[region]]\npath = 'a.toml'", "recipe:2:1"},
                                                        {land + "[[city]]\nat = [0, 0]", "recipe:3:3"},
                                                        {land + "[world]\ncenter = [7, 46]", "recipe:4:10"},
                                                        {land + "[world]\ncrs = 'EPSG:32618'", "recipe:4:7"}}) {
    EXPECT_THAT(refusal([&toml = text] { const esker::Terrain terrain(esker::Recipe::parse(toml)); }),
                AllOf(HasSubstr(place), HasSubstr("esker::core"), HasSubstr("link esker::esker")));
  }
}

TEST(Core, BringsNoFormatLibrary) {
  std::istringstream lines(output_of("ldd '" ESKER_POOL "'"));
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    EXPECT_THAT(line, testing::ContainsRegex(
                          "(lib(esker_core|fmt|tomlplusplus|tbb|stdc..|m|gcc_s|c|[a-z]+san)\\.so|ld-linux|vdso)"));
  }
  EXPECT_GT(count, 3);
}

TEST(Core, TheManualsPoolFindsTheCommandLinesSummit) {
  const Folder folder;
  const std::string bytes =
      built(folder.write("a.toml", "world.resolution = 513\nlayer = [{op = 'noise'}, {op = 'erode'}]"));
  std::vector<float> samples(bytes.size() / sizeof(float));
  bytes.copy(reinterpret_cast<char*>(samples.data()), bytes.size());
  std::ostringstream expected;
  expected << "summit " << std::fixed << std::setprecision(3) << std::ranges::max(samples) << " m\n";
  EXPECT_EQ(output_of("'" ESKER_POOL "'"), expected.str());
}

}  // namespace
