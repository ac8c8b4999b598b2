#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "ops/registry.h"
#include "support/files.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

using testing::AllOf;
using testing::HasSubstr;

class Includes : public testing::Test {
 protected:
  Terrain open(const std::string& text) const {
    return {load_recipe(folder_.write("main.toml", text)), ops::registry()};
  }
  Raster heights(const std::string& text) const {
    const Terrain terrain = open(text);
    return terrain.heights().read(terrain.world().grid, terrain.world().grid.whole());
  }
  std::string fault(const std::string& text) const {
    try {
      heights(text);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  TempFolder folder_;
};

const std::string kWorld = "world = {size = 1280, resolution = 129}\n";

TEST_F(Includes, ARecipeLaidAloneIsThatRecipe) {
  const std::string layers =
      R"(layer = [{op = "noise", wavelength = 500}, {op = "noise", amplitude = "10%", mask = "steep"},
                                         {op = "erode", bake = 65}]
field.steep = [{op = "slope", between = [20, 90]}])";
  folder_.write("whole.toml", "seed = 5\n" + kWorld + layers);
  folder_.write("bare.toml", layers);
  const Raster alone = build("seed = 5\n" + kWorld + layers);
  EXPECT_TRUE(same_bits(heights(kWorld + "layer = [{op = 'recipe', path = 'whole.toml'}]").view(), alone.view()));
  EXPECT_TRUE(
      same_bits(heights("seed = 5\n" + kWorld + "layer = [{op = 'recipe', path = 'bare.toml'}]").view(), alone.view()));
}

TEST_F(Includes, AQuarterTurnMovesEachSampleUnchanged) {
  const std::string part = "world = {size = [400, 200], spacing = 10}\nlayer = [{op = 'noise', wavelength = 150}]";
  folder_.write("part.toml", part);
  const Raster own = build(part);
  const Raster laid =
      heights(kWorld + "layer = [{op = 'recipe', path = 'part.toml', at = [300, 700], rotation = 90, feather = 0}]");
  // Its east is the world's north, and its north the world's west.
  for (Index r = 1; r < 20; ++r) {
    for (Index c = 1; c < 40; ++c) ASSERT_NEAR(laid.view()(20 + r, 78 - c), own.view()(c, r), 1e-3) << c << ", " << r;
  }
  EXPECT_EQ(laid.view()(18, 60), 0);
  EXPECT_EQ(laid.view()(30, 36), 0);
}

TEST_F(Includes, APlaneTurnsByAnyAngle) {
  folder_.write("slope.toml", R"(variables.top = 1
layer = [{op = "shape", type = "gradient", points = [[-2000, 0], [2000, 0]], height = "$top"}])");
  for (const double degrees : {0.0, 30.0, -111.0, 180.0}) {
    const Raster laid = heights(
        kWorld +
        fmt::format(
            "layer = [{{op = 'recipe', path = 'slope.toml', at = [503, 611], rotation = {}, variables.top = 400}}]",
            degrees));
    const double angle = degrees * std::numbers::pi / 180;
    for (Index i = 0; i < 129; i += 8) {
      const double along =
          (10.0 * double(i) - 503) * std::cos(angle) + (1280 - 10.0 * double(i) - 611) * std::sin(angle);
      EXPECT_NEAR(laid.view()(i, i), 200 + along / 10, 1e-3) << degrees;
    }
  }
}

TEST_F(Includes, EachPlacementDiffersUnlessTheirSeedsAgree) {
  folder_.write("part.toml", "world.size = 400\nlayer = [{op = 'noise', wavelength = 150}]");
  const auto gap = [&](const std::string& keys) {
    const Raster both =
        heights(kWorld + fmt::format(R"(layer = [{{op = "recipe", path = "part.toml", at = [300, 640]{0}}},
      {{op = "recipe", path = "part.toml", at = [900, 640]{0}}}])",
                                     keys));
    return std::abs(both.view()(33, 61) - both.view()(93, 61));
  };
  EXPECT_GT(gap(""), 0.1);
  EXPECT_LT(gap(", seed = 3"), 1e-3);
}

TEST_F(Includes, ErodedLandKeepsItsBitsInAnyWindowAndStaysWithinItsErrorBound) {
  folder_.write(
      "part.toml",
      "world.size = 800\nlayer = [{op = 'noise', wavelength = 400, amplitude = 90}, {op = 'erode', bake = 65}]");
  const Terrain terrain = open(
      "world = {size = 1280, resolution = 65, endless = true}\n"
      "layer = [{op = 'recipe', path = 'part.toml', at = [600, 700], rotation = 25}]");
  const Grid grid = terrain.world().grid;
  const Raster map = terrain.heights().read(grid, grid.whole());
  for (const Window& part : {Window{31, 29, 1, 1}, {5, 17, 33, 3}, {48, 0, 17, 65}}) {
    EXPECT_TRUE(same_bits(terrain.heights().read(grid, part).view(), map.view().crop(part)));
  }
  const Grid fine{grid.extent, 513, 513};
  const Raster close = terrain.heights().read(fine, fine.whole());
  const Raster bound = terrain.heights().error_bound().read(grid, grid.whole());
  for (Index r = 0; r < 65; ++r) {
    for (Index c = 0; c < 65; ++c)
      ASSERT_LE(std::abs(close.view()(8 * c, 8 * r) - map.view()(c, r)), bound.view()(c, r) + 1e-3);
  }
}

TEST_F(Includes, APlacementCrossesTheEdgeOfAWrappedWorld) {
  folder_.write("part.toml", "world.size = 500\nlayer = [{op = 'noise', wavelength = 150}]");
  const auto at = [&](int x) {
    return heights(
        fmt::format("world = {{size = 1280, resolution = 129, wrap = true}}\n"
                    "layer = [{{op = 'recipe', path = 'part.toml', at = [{}, 640], rotation = 90}}]",
                    x));
  };
  const Raster middle = at(640);
  const Raster edge = at(0);
  for (Index c = 0; c < 128; ++c) EXPECT_NEAR(edge.view()(c, 60), middle.view()((c + 64) % 128, 60), 1e-3);
}

TEST_F(Includes, APadAndItsRoadLieOnTheGroundAsIfWrittenThere) {
  folder_.write("farm.toml", R"(variables.yard = 40
layer = [{op = "flatten", name = "yard", type = "rectangle", size = ["$yard", 20]},
         {op = "path", name = "drive", points = [[0, 0], ["0.2 km", 0]]},
         {op = "constant", height = 1, blend = "add", mask = ["yard", "!drive"]}])");
  const std::string land = kWorld + "layer = [{op = 'noise', amplitude = 60}, ";
  const std::string placed =
      land + "{op = 'recipe', name = 'a', path = 'farm.toml', at = [500, 300], rotation = 90, variables.yard = 80}]";
  EXPECT_TRUE(same_bits(heights(placed).view(), build(land + R"(
    {op = "flatten", name = "yard", type = "rectangle", size = [80, 20], at = [500, 300], rotation = 90},
    {op = "path", name = "drive", points = [[500, 300], [500, 500]]},
    {op = "constant", height = 1, blend = "add", mask = ["yard", "!drive"]}])")
                                                    .view()));
  const Terrain terrain = open(placed);
  EXPECT_EQ(terrain.features("a/drive", {})->items.at(0).parts[0].back().y, 500);
  const Raster drawn = terrain.field("a").read(terrain.world().grid, terrain.world().grid.whole());
  EXPECT_EQ(drawn.view()(50, 98), 1);
  EXPECT_EQ(drawn.view()(90, 98), 0);
}

TEST_F(Includes, LayersThatAreSplicedInReshuffleNoOther) {
  folder_.write("idle.toml", "layer = [{op = 'noise', opacity = 0}]");
  EXPECT_TRUE(same_bits(
      heights(kWorld + "layer = [{op = 'recipe', path = 'idle.toml', start = 'ground'}, {op = 'noise'}]").view(),
      build(kWorld + "layer = [{op = 'noise'}]").view()));
}

TEST_F(Includes, AMaskAndFilesFollowLayersThatStartFromTheGround) {
  std::filesystem::create_directory(folder_ / "parts");
  folder_.write("parts/bump.toml", "layer = [{op = 'constant', height = 7}]");
  folder_.write("parts/finish.toml", "layer = [{op = 'clamp', max = 20}, {op = 'recipe', path = 'bump.toml'}]");
  const Raster laid = heights(
      kWorld + R"(field.west = [{op = "shape", type = "rectangle", at = [0, 640], size = [1280, 9000], feather = 0}]
layer = [{op = "constant", height = 50}, {op = "recipe", path = "parts/finish.toml", mask = "west"}])");
  EXPECT_EQ(laid.view()(10, 64), 27);
  EXPECT_EQ(laid.view()(120, 64), 50);
}

TEST_F(Includes, AFaultNamesItsFileAndLine) {
  const auto include = [](const std::string& keys) { return kWorld + "layer = [{op = 'recipe', " + keys + "}]"; };
  folder_.write("b.toml", "[[layer]]\nop = 'noise'\n[[layer]]\nop = 'recipe'\npath = 'main.toml'");
  EXPECT_THAT(fault(include("path = 'main.toml'")),
              AllOf(HasSubstr("main.toml:2:"), HasSubstr("main.toml includes itself")));
  EXPECT_THAT(fault(include("path = 'b.toml'")), HasSubstr("b.toml -> main.toml -> b.toml"));
  EXPECT_THAT(fault(include("path = 'b.toml', start = 'ground'")), HasSubstr("includes itself"));
  EXPECT_THAT(fault(include("path = 'none.toml'")), AllOf(HasSubstr("main.toml:2:"), HasSubstr("cannot read")));
  folder_.write("c.toml", "variables.relief = 9\n[[layer]]\nop = 'noise'\namplitude = '$relief'\noctave = 3");
  EXPECT_THAT(fault(include("path = 'c.toml'")), HasSubstr("c.toml:5:1"));
  EXPECT_THAT(fault(include("path = 'c.toml', variables.releif = 3")),
              AllOf(HasSubstr("main.toml:2:"), HasSubstr("c.toml has no variable \"releif\"")));
  EXPECT_THAT(fault(include("path = 'c.toml', rotate = 3")), HasSubstr("recipe has no key \"rotate\""));
  folder_.write("town.toml", "layer = [{op = 'noise'}]\n[[city]]\nat = [0, 0]");
  EXPECT_THAT(fault(include("path = 'town.toml'")), AllOf(HasSubstr("town.toml:2:"), HasSubstr("cannot bring a city")));
  EXPECT_EQ(fault(include("name = 'a', path = 'c.toml', enabled = false}, {op = 'noise', mask = '!a/yard'")), "");
  folder_.write("d.toml", "layer = [{op = 'noise'}, {op = 'erode', bake = 65}]");
  EXPECT_THAT(fault(include("path = 'd.toml', at = [0, 0]")), HasSubstr("give that recipe a [world] with a size"));
  EXPECT_THAT(fault("planet = {}\nlayer = [{op = 'recipe', path = 'd.toml', at = [0, 0]}]"), HasSubstr("[[region]]"));
}

}  // namespace TEST_FILE
}  // namespace esker::test
