// Layers on land without end.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "city/inventory.h"
#include "formats/heightmap.h"
#include "ops/registry.h"
#include "support/files.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

using testing::AllOf;
using testing::HasSubstr;

// Samples are 10 m apart, and the default window runs from 0 to 1280 m.
std::string endless(const std::string& layers) {
  return "world = {endless = true, size = 1280, spacing = 10}\nlayer = [" + layers + "]\n";
}
const std::string kHills = R"({op = "noise", wavelength = 900, amplitude = 200, octaves = 3})";
constexpr Vec2 kFar{-1e7, 7e6};

// As large as the default window, with its south-west corner there.
Raster read_at(const Terrain& terrain, Vec2 corner) {
  const Window window{Index(corner.x / 10), -Index(corner.y / 10), 129, 129};
  terrain.heights().check_window(terrain.world().grid, window);
  Raster samples(129, 129);
  std::ranges::copy(terrain.heights().read(terrain.world().grid, window).samples(), samples.samples().begin());
  return samples;
}

std::string place(Vec2 at) { return fmt::format("[{}, {}]", at.x, at.y); }

TEST(Endless, CannotWrapOrBeARegion) {
  EXPECT_THAT(error_of("world = {endless = true, wrap = true}\nlayer = [{op = 'noise'}]"),
              HasSubstr("cannot both wrap and be endless"));
  const TempFolder folder;
  const std::string path = folder.write("land.toml", endless(kHills));
  EXPECT_THAT(error_of("planet = {}\nlayer = [{op = 'noise'}]\nregion = [{at = [0, 0], path = '" + path + "'}]"),
              HasSubstr("land.toml is endless, and a region needs edges"));
}

TEST(Endless, EveryOpHoldsFarAwayOrIsRefusedAtLoadWithARemedy) {
  std::vector<std::string> refused;
  for (const OpType& type : ops::registry()) {
    if (type.worlds == Worlds::planets || std::ranges::any_of(type.parameters, &Parameter::is_required)) continue;
    std::optional<Terrain> terrain;
    const std::string road = fmt::format(", {{op = 'path', width = 40, points = [{}, {}]}}",
                                         place(kFar + Vec2{600, -3000}), place(kFar + Vec2{600, 9000}));
    try {
      terrain = load(endless(kHills + (type.name == "paving" ? road : "") + ", {op = '" + type.name + "'}"));
    } catch (const InputError& error) {
      if (error.cause().find("needs a world with edges") == std::string::npos) continue;  // It lacks one of its keys.
      EXPECT_THAT(error.cause(), HasSubstr(type.name));
      EXPECT_EQ(error.where().line, 2);
      EXPECT_THAT(error.hint().text, HasSubstr("; or set endless = false"));
      refused.push_back(type.name);
      continue;
    }
    const Statistics far = statistics_of(read_at(*terrain, kFar).view());
    EXPECT_EQ(far.voids, 0) << type.name;
    EXPECT_TRUE(far.range.span() > 0 || type.name == "biome") << type.name;  // One class may cover a kilometre.
  }
  EXPECT_THAT(refused,
              testing::UnorderedElementsAre("deposition", "distance", "faults", "flow", "rivers", "water", "wetness"));
}

TEST(Endless, ARefusalNamesTheLayerAndWhatToDoInAMaskToo) {
  EXPECT_THAT(error_of(endless(kHills + ", {op = 'erode', mode = 'full', name = 'age'}")),
              AllOf(HasSubstr("layer \"age\" (erode) needs a world with edges"), HasSubstr("mode = \"physical\"")));
  EXPECT_THAT(error_of(endless(kHills + ", {op = 'noise', mask = 'wet'}") + "field.wet = [{op = 'flow'}]"),
              AllOf(HasSubstr("layer 1 (flow) of field \"wet\" needs"), HasSubstr("op = \"erode\" before it")));
  EXPECT_EQ(error_of(endless(kHills + ", {op = 'faults', enabled = false}")), "");
}

TEST(Endless, APercentageMeasuresTheDefaultWindow) {
  const Terrain terrain = load(endless(kHills + ", {op = 'remap', from = ['0%', '100%'], to = [0, 1]}"));
  const Range own = statistics_of(read_at(terrain, {}).view()).range;
  EXPECT_NEAR(own.low, 0, 0.01);
  EXPECT_NEAR(own.high, 1, 0.01);
}

TEST(Endless, WhatIsDrawnFarAwayIsWhatABoundedWorldGetsAtHome) {
  const auto layers = [](Vec2 corner) {
    const auto at = [&](double x, double y) { return place(corner + Vec2{x, y}); };
    return fmt::format(R"({{op = "shape", at = {0}, radius = 500, height = 300, feather = 500}},
                          {{op = "caldera", at = {0}, depth = 60}},
                          {{op = "flatten", at = {1}, radius = 60}},
                          {{op = "path", profile = "road", width = 20, points = [{2}, {3}]}})",
                       at(640, 640), at(400, 800), at(100, 300), at(1200, 400));
  };
  std::vector<std::string> warnings;
  const TempFolder folder;
  const Terrain far(load_recipe(folder.write("far.toml", endless(layers(kFar)))), ops::registry(),
                    {.on_warning = [&](const std::string& warning) { warnings.push_back(warning); }});
  const Raster home = build("world = {size = 1280, spacing = 10}\nlayer = [" + layers({}) + "]");
  EXPECT_NEAR(home(64, 64), 300 - 2 * 60, 1);
  EXPECT_LT(largest_difference(read_at(far, kFar).view(), home.view()), 0.05);
  EXPECT_EQ(statistics_of(read_at(far, {}).view()).range.high, 0);
  EXPECT_THAT(warnings, testing::Not(testing::Contains(HasSubstr("outside"))));
  EXPECT_TRUE(far.features("path", {})->items.empty());
  EXPECT_EQ(far.features("path", Extent{kFar, {1280, 1280}})->items.size(), 1);
}

TEST(Endless, ACalderaMayBeWiderThanTheDefaultWindowButMustClose) {
  const std::string cone = R"({op = "shape", at = [0, 0], radius = 9000, height = 3000, feather = 9000})";
  const Raster before = read_at(load(endless(cone)), {2000, 0});
  const Raster after = read_at(load(endless(cone + ", {op = 'caldera', at = [0, 0], depth = 1500}")), {2000, 0});
  ASSERT_GT(before(128, 0), 1500);
  EXPECT_NEAR(after(128, 0), 3000 - before(128, 0), 0.5);
  EXPECT_THAT(error_of(endless("{op = 'caldera', depth = 10}")), HasSubstr("never closes"));
}

TEST(Endless, AFileCoversItsOwnGroundOnlyWhereverThatIs) {
  const TempFolder folder;
  for (const Vec2 corner : {Vec2{}, kFar}) {
    const std::string path = folder / fmt::format("pad{}.r32", corner.y);
    const auto writer = create_heightmap(path, {3, 3, {corner, {1280, 1280}}, {640, 640}});
    writer->write(Raster(3, 3, 777).view());
    writer->commit();
    const Terrain terrain = load(endless(kHills + ", {op = 'import', path = '" + path + "'}"));
    EXPECT_NEAR(read_at(terrain, corner)(64, 64), 777, 1e-3);
    const Vec2 beside = corner + Vec2{2000, 0};
    EXPECT_TRUE(same_bits(read_at(terrain, beside).view(), read_at(load(endless(kHills)), beside).view()));
  }
}

TEST(Endless, ATownStandsAnywhere) {
  const auto buildings = [](Vec2 at) {
    const Terrain terrain =
        load(endless("{op = 'constant', height = 5}") + "city = [{radius = 300, at = " + place(at) + "}]");
    return city::take_inventory(terrain, {}).buildings.size();
  };
  EXPECT_GT(buildings({640, 640}), 50);
  EXPECT_NEAR(buildings(kFar), buildings({640, 640}), 0.2 * double(buildings({640, 640})));
}

}  // namespace TEST_FILE
}  // namespace esker::test
