// One `shape` or `flatten` layer that holds many polygons.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "ops/formula.h"
#include "ops/land.h"

namespace esker::test {
namespace TEST_FILE {

const std::string kWorld = "world = {size = 200, spacing = 1}\n[[layer]]\nop = 'constant'\n";

std::string box(double west, double south, double east, double north) {
  return fmt::format("[[{0}, {1}], [{2}, {1}], [{2}, {3}], [{0}, {3}]],", west, south, east, north);
}

std::string layer(const std::string& op, const std::string& polygons, const std::string& keys = "") {
  return fmt::format("[[layer]]\nop = '{}'\ntype = 'polygon'\npoints = [{}]\n{}\n", op, polygons, keys);
}

double difference(const std::string& a, const std::string& b, const std::string& keys) {
  return largest_difference(build(kWorld + layer("shape", a, keys)).view(),
                            build(kWorld + layer("shape", b, keys)).view());
}

TEST(ManyShapes, ThatOverlapOrShareASideAreTheirUnion) {
  const std::string whole = box(20, 30, 180, 130);
  for (const char* keys : {"height = 10\nfeather = 30", "height = 10\nfeather = 0"}) {
    EXPECT_LT(difference(box(20, 30, 110, 130) + box(90, 30, 180, 130), whole, keys), 1e-4);
    EXPECT_LT(difference(box(20, 30, 100, 130) + box(100, 30, 180, 70) + box(180, 70, 100, 130), whole, keys), 1e-4);
    EXPECT_LT(difference("[[20, 30], [180, 30], [180, 130]], [[20, 30], [20, 130], [180, 130]]", whole, keys), 1e-4);
    EXPECT_LT(difference(whole + box(50, 50, 70, 70) + whole, whole, keys), 1e-4);
    EXPECT_LT(difference(box(20, 30, 100, 130) + box(100.001, 30, 180, 130), whole, keys), 1e-3);
    EXPECT_LT(
        difference(box(20, 20, 120, 120) + box(80, 80, 180, 180),
                   "[20, 20], [120, 20], [120, 80], [180, 80], [180, 180], [80, 180], [80, 120], [20, 120]", keys),
        1e-4);
  }
}

TEST(ManyShapes, ThatRingAYardLeaveItOpen) {
  const std::string ring =
      box(20, 20, 180, 60) + box(20, 140, 180, 180) + box(20, 20, 60, 180) + box(140, 60, 180, 140);
  const Raster land = build("world = {size = 200, spacing = 1}\n" + layer("shape", ring, "height = 1\nfeather = 0"));
  EXPECT_NEAR(volume(land), 160 * 160 - 80 * 80, 5);
  EXPECT_EQ(height_at(land, 100, 100), 0);
}

TEST(ManyShapes, ThatLieApartAreAsInAsManyLayers) {
  const std::string small = box(10, 10, 50, 50);
  const std::string large = box(60, 20, 190, 190);
  EXPECT_LT(largest_difference(build(kWorld + layer("shape", small + large)).view(),
                               build(kWorld + layer("shape", small) + layer("shape", large)).view()),
            1e-5);
}

TEST(ManyShapes, AreUnitedAcrossAPlanetsDateLine) {
  const auto map_of = [](const std::string& polygons) {
    const Terrain terrain = load("[planet]\n" + layer("shape", polygons, "height = 100\nfeather = '600 km'"));
    const Grid grid = Grid::of_planet(*terrain.world().grid.planet, 361);
    return terrain.heights().read(grid, grid.whole());
  };
  const Raster halves = map_of(box(160, -15, 180, 15) + box(-180, -15, -160, 15));
  const Raster whole = map_of("[160, -15], [180, -15], [200, -15], [200, 15], [180, 15], [160, 15]");
  EXPECT_EQ(whole(0, 90), 100);
  EXPECT_LT(largest_difference(halves.view(), whole.view()), 0.01);
}

double slope(double x, double /*y*/) { return x / 4; }

TEST(ManyPads, AreEachLevelAtTheirOwnMeanUnderOneAnothersBanks) {
  const Raster land =
      build_with_formula(slope, kWorld + layer("flatten", box(20, 20, 80, 80) + box(90, 20, 150, 80), "feather = 40"));
  for (Index x = 0; x <= 60; ++x) {
    ASSERT_NEAR(height_at(land, 20 + x, 50), 50.0 / 4, 0.01);
    ASSERT_NEAR(height_at(land, 90 + x, 50), 120.0 / 4, 0.01);
  }
  for (Index x = 80; x < 90; ++x) EXPECT_LT(height_at(land, x, 50), height_at(land, x + 1, 50));
  EXPECT_EQ(height_at(land, 100, 150), 25);
}

TEST(ManyPads, ThatOverlapShareOneLevelAndThoseThatOnlyTouchDoNot) {
  const std::string pads = box(20, 20, 80, 60) + box(60, 20, 120, 60) + box(120, 20, 160, 60);
  const Raster land = build_with_formula(slope, kWorld + layer("flatten", pads, "feather = 10"));
  EXPECT_NEAR(height_at(land, 25, 40), 70.0 / 4, 0.01);
  EXPECT_EQ(height_at(land, 115, 40), height_at(land, 25, 40));
  EXPECT_NEAR(height_at(land, 140, 40), 140.0 / 4, 0.01);
}

TEST(ManyPolygons, EachIsAFeatureAsItWasDrawn) {
  const Terrain terrain = load(kWorld + layer("flatten", box(20, 20, 80, 60) + box(60, 20, 120, 60), "height = 7"));
  const auto east = terrain.features("flatten", Extent{{100, 0}, {100, 100}});
  ASSERT_EQ(east->items.size(), 1U);
  EXPECT_EQ(east->items[0].id, 1U);
  ASSERT_EQ(east->items[0].parts[0].size(), 5U);
  EXPECT_EQ(east->items[0].parts[0][0].z, 7);
}

TEST(ManyPolygons, AFaultNamesItsPolygon) {
  EXPECT_THAT(error_of(kWorld + layer("shape", box(1, 1, 9, 9) + "[[0, 0], [5, 5], [0, 0]]")),
              testing::HasSubstr("polygon 2: a polygon needs at least 3 different points"));
}

}  // namespace TEST_FILE
}  // namespace esker::test
