// One `path` layer that holds many lines.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "ops/formula.h"
#include "ops/land.h"

namespace esker::test {
namespace TEST_FILE {

using testing::HasSubstr;
using Texts = std::vector<std::string>;

const std::string kHills = "[[layer]]\nop = 'noise'\nwavelength = 400\namplitude = 90\n";
const Texts kRoads{"[[20, 40], [150, 160], [290, 170]]", "[[40, 280], [160, 140], [230, 20, 3]]",
                   "[[150, 160], [190, 290]]", "[[10, 200], [290, 70]]"};

std::string world(const std::string& keys = "") { return "world = {size = 300, spacing = 1" + keys + "}\n"; }

std::string together(const Texts& lines, const std::string& keys = "") {
  return fmt::format("[[layer]]\nop = 'path'\npoints = [{}]\n{}\n", fmt::join(lines, ", "), keys);
}

std::string apart(const Texts& lines, const std::string& keys = "") {
  std::string layers;
  for (const std::string& line : lines) layers += fmt::format("[[layer]]\nop = 'path'\npoints = {}\n{}\n", line, keys);
  return layers;
}

TEST(ManyRoads, GiveTheBitsOfAsManyLayers) {
  for (const std::string& land : {world() + kHills, world(", wrap = true") + kHills}) {
    const Raster expected = build(land + apart(kRoads));
    EXPECT_GT(largest_difference(expected.view(), build(land).view()), 5);
    EXPECT_TRUE(same_bits(build(land + together(kRoads)).view(), expected.view()));
  }
}

TEST(ManyRoads, MeetThoseOfOtherLayers) {
  const std::string land = world() + kHills;
  const Raster shared = build(land + apart({kRoads[0]}) + together({kRoads[1], kRoads[2]}) + together({kRoads[3]}));
  EXPECT_TRUE(same_bits(shared.view(), build(land + apart(kRoads)).view()));
}

TEST(ManyRoads, AMaskLeavesTheirJunctionsAsTheyAre) {
  const std::string land = world() + "field.all = [{op = 'constant', height = 1}]\n" + kHills;
  EXPECT_LT(
      largest_difference(build(land + together(kRoads, "mask = 'all'")).view(), build(land + together(kRoads)).view()),
      1e-4);
}

TEST(ManyRoads, OfATownAllKeepTheirGradeThroughEveryJunction) {
  constexpr int kBlocks = 10;  // More junctions than any one road looks at.
  constexpr int kSide = 60;
  Texts streets;
  for (int a = 0; a <= kBlocks; ++a) {
    for (int b = 0; b < kBlocks; ++b) {
      streets.push_back(fmt::format("[[{0}, {1}], [{0}, {2}]]", a * kSide, b * kSide, (b + 1) * kSide));
      streets.push_back(fmt::format("[[{1}, {0}], [{2}, {0}]]", a * kSide, b * kSide, (b + 1) * kSide));
    }
  }
  const auto hills = [](double x, double y) { return 9 * std::sin(x / 70) + 8 * std::cos(y / 55); };
  const Raster land =
      build_with_formula(hills, "world = {size = 600, spacing = 2}\n[[layer]]\nop = 'constant'\n" + together(streets));
  double steepest = 0;
  for (Index street = 0; street <= 300; street += kSide / 2) {
    for (Index along = 0; along < 300; ++along) {
      steepest = std::max({steepest, std::abs(land(street, along + 1) - land(street, along)) / 2.0,
                           std::abs(land(along + 1, street) - land(along, street)) / 2.0});
    }
  }
  EXPECT_NEAR(steepest, 0.1, 0.01);  // The ground's is 0.145.
}

TEST(ManyRoads, OneOverAVoidIsLeftOut) {
  const auto half = [](double x, double) { return x < 150 ? 10 : std::nan(""); };
  const std::string land = world() + "[[layer]]\nop = 'constant'\n";
  const Raster built =
      build_with_formula(half, land + together({"[[220, 20], [220, 280]]", "[[50, 20, 12], [50, 280, 12]]"}));
  EXPECT_NEAR(height_at(built, 50, 150), 12, 1e-4);
  EXPECT_TRUE(std::isnan(height_at(built, 220, 150)));
  EXPECT_THROW(build_with_formula(half, land + together({"[[220, 20], [220, 280]]", "[[250, 20], [250, 280]]"})),
               InputError);
}

TEST(ManyLines, EachIsAFeatureWithItsPlaceInTheListAsItsId) {
  const Terrain terrain = load(world() + together(kRoads));
  const auto all = terrain.features("path", {});
  ASSERT_EQ(all->items.size(), 4U);
  EXPECT_EQ(all->items[2].parts[0].back().ground(), (Vec2{190, 290}));
  const auto north = terrain.features("path", Extent{{170, 250}, {50, 50}});
  ASSERT_EQ(north->items.size(), 1U);
  EXPECT_EQ(north->items[0].id, 2U);
  EXPECT_EQ(terrain.roads().size(), 1U);
}

TEST(ManyLines, AFaultNamesItsLine) {
  EXPECT_THAT(error_of(world() + together({kRoads[0], "[[0, 0, 0], [10, 0, 50]]"})),
              HasSubstr("line 2: points 1 and 2 differ by 50 m"));
  EXPECT_THAT(error_of(world() + together(kRoads, "path = 'a.geojson'")), HasSubstr("cannot both be given"));
}

TEST(ManyLines, AnyWindowHasTheSameBits) {
  const Texts on_planet{"[[0, 0], [0.002, 0.001]]", "[[0, 0.001], [0.002, 0]]"};
  for (const char* keys : {"", "profile = 'ridge'\nshoulder = 50"}) {
    const auto check = [](const Terrain& terrain, const Grid& grid, const Window& whole) {
      const Window part{whole.column + 37, whole.row + 21, 45, 50};
      const Raster all = terrain.heights().read(grid, whole);
      EXPECT_TRUE(same_bits(terrain.heights().read(grid, part).view(), all.view().crop(part)));
    };
    const Terrain flat = load(world() + kHills + together(kRoads, keys));
    check(flat, flat.world().grid, {90, 90, 120, 120});
    const Terrain planet = load("[planet]\n" + kHills + together(on_planet, keys));
    constexpr Index kHalf = 1 << 23;
    check(planet, Grid::of_planet(*planet.world().grid.planet, 2 * kHalf + 1), {kHalf - 10, kHalf / 2 - 70, 110, 90});
  }
}

const std::string kRidge = "profile = 'ridge'\nheight = 40\nshoulder = 60";
const Texts kCross{"[[0, 150], [300, 150]]", "[[150, 0], [150, 300]]"};

TEST(ManyRidges, CrossAtOneHeightAndKeepTheirCrests) {
  const Raster land = build(world() + together(kCross, kRidge));
  EXPECT_NEAR(largest(land, [](double, double, double z) { return z; }), 40, 1e-4);
  for (Index along = 0; along <= 300; ++along) ASSERT_NEAR(height_at(land, along, 150), 40, 1e-3);
  const auto alone = [](double away) { return 40 * ease(1 - std::abs(away) / 60); };
  const auto higher = [&](double x, double y) { return std::max(alone(x - 150), alone(y - 150)); };
  EXPECT_LT(largest(land, [&](double x, double y, double z) { return higher(x, y) - z; }), 1e-3);
  EXPECT_LT(largest(land, [&](double x, double y, double z) { return z - higher(x, y); }), 3);
  // A plain maximum would turn by 1 in the fold between them.
  EXPECT_LT(largest_kink(land), 0.25);
}

TEST(ManyRidges, OneThatIsCutInTwoOrDrawnTwiceIsUnchanged) {
  const Raster whole = build(world() + apart({kCross[0]}, kRidge));
  const Raster cut = build(world() + together({"[[0, 150], [130, 150]]", "[[130, 150], [300, 150]]"}, kRidge));
  EXPECT_LT(largest_difference(cut.view(), whole.view()), 0.01);
  EXPECT_LT(largest_difference(build(world() + together({kCross[0], kCross[0]}, kRidge)).view(), whole.view()), 1e-4);
}

TEST(ManyRidges, ALowSpurCutsNoNotchInTheCrestThatItLeaves) {
  const Raster land = build(world() + together({kCross[0], "[[150, 150, 15], [150, 0, 15]]"}, kRidge));
  for (Index along = 0; along <= 300; ++along) ASSERT_NEAR(height_at(land, along, 150), 40, 1e-3);
  EXPECT_NEAR(height_at(land, 150, 40), 15, 1e-3);
}

TEST(ManyValleys, AreRidgesUpsideDown) {
  Raster ridges = build(world() + together(kCross, kRidge));
  for (float& z : ridges.samples()) z = -z;
  const Raster valleys = build(world() + together(kCross, "profile = 'valley'\nheight = 40\nshoulder = 60"));
  EXPECT_LT(largest_difference(valleys.view(), ridges.view()), 1e-4);
}

}  // namespace TEST_FILE
}  // namespace esker::test
