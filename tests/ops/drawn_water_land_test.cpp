// How drawn water sits in the land round it.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/rows.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

struct Land {
  explicit Land(const std::string& layers)
      : terrain(load("seed = 3\nworld = {size = 4000, resolution = 129}\nlayer = [" + layers + "]")),
        grid(terrain.world().grid),
        ground(terrain.heights().read(grid, grid.whole())) {}

  float at(Vec2 place) const { return ground(std::lround(grid.column_at(place.x)), std::lround(grid.row_at(place.y))); }
  Feature water() const { return terrain.features("own", {})->items.at(0); }

  Terrain terrain;
  Grid grid;
  Raster ground;
};

const std::string kSlope =
    "{op = 'shape', type = 'gradient', points = [[4000, 0], [0, 4000]], height = 500},"
    "{op = 'noise', amplitude = 160, base = -140, wavelength = 1500},";
const std::string kErode = "{op = 'erode', mode = 'physical'}";

std::string river(const std::string& points) {
  return fmt::format("{{op = 'path', profile = 'river', name = 'own', points = {}}},", points);
}

// Of 36 places on a circle, how many lie under a level.
int count_under(const Land& land, Vec2 centre, double radius, double level) {
  int count = 0;
  for (int k = 0; k < 36; ++k) {
    count += int(land.at(centre + Vec2{std::cos(k * M_PI / 18), std::sin(k * M_PI / 18)} * radius) < level);
  }
  return count;
}

TEST(DrawnWaterLand, ARiverBeforeErosionLiesInAValley) {
  const Land land(kSlope + river("[[1200, 3700], [3800, 300]]") + kErode);
  const std::vector<Vec3> line = land.water().parts[0];
  const Vec2 aside{95, 73};  // 120 m across it.
  const auto is_on_crest = [&](Vec3 point) {
    return point.z > std::max(land.at(point.ground() + aside), land.at(point.ground() - aside));
  };
  EXPECT_EQ(std::ranges::count_if(line, is_on_crest), 0);
}

TEST(DrawnWaterLand, ALakeBeforeErosionStandsOnNoMesa) {
  const std::string lake = "{op = 'lake', name = 'own', at = [2000, 2800], radius = 250";
  const double uneroded = std::round(Land(kSlope + lake + "}").water().values[0]);
  const Land free(kSlope + lake + "}," + kErode);
  EXPECT_LT(count_under(free, {2000, 2800}, 400, free.water().values[0] - 10), 9);
  const Land stated(kSlope + lake + fmt::format(", level = {}}},", uneroded) + kErode);
  EXPECT_EQ(stated.water().values[0], uneroded);
  EXPECT_LT(count_under(stated, {2000, 2800}, 400, uneroded - 10), 12);
}

TEST(DrawnWaterLand, ALakeAtTheFootOfAHillLeavesItsTop) {
  const std::string hill = "{op = 'shape', at = [2000, 2000], radius = 900, height = 450},";
  const Land before(hill);
  const Land after(hill + "{op = 'lake', at = [1350, 2000], radius = 150}");
  for (int x = 2000; x <= 2900; x += 100) EXPECT_EQ(after.at({double(x), 2000}), before.at({double(x), 2000})) << x;
}

TEST(DrawnWaterLand, ALoopIsLevelJustUnderItsLowestGround) {
  const std::string plain = "{op = 'constant', height = 50},";
  const Land land(plain + river("[[500, 500], [3500, 700], [2000, 3500], [500, 500]]"));
  const std::vector<Vec3> line = land.water().parts[0];
  const auto [lowest, highest] = std::ranges::minmax(line, {}, &Vec3::z);
  EXPECT_NEAR(lowest.z, highest.z, 0.01);
  EXPECT_NEAR(lowest.z, 48.5, 1.5);
}

}  // namespace TEST_FILE
}  // namespace esker::test
