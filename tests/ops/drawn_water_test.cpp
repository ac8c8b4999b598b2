#include <fmt/format.h>
#include <gtest/gtest.h>

#include <queue>

#include "core/rows.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

struct Land {
  Land(const std::string& world, const std::string& layers, int seed = 1)
      : terrain(load(fmt::format("seed = {}\nworld = {{{}}}\nlayer = [{}]", seed, world, layers))),
        grid(terrain.world().grid),
        ground(terrain.heights().read(grid, grid.whole())),
        water(field("water")) {}

  Raster field(const std::string& name) const { return terrain.field(name).read(grid, grid.whole()); }
  float at(const Raster& raster, Vec2 place) const {
    return raster(std::lround(grid.column_at(place.x)), std::lround(grid.row_at(place.y)));
  }
  std::vector<Feature> features(const std::string& name) const { return terrain.features(name, {})->items; }
  std::vector<Vec3> line(const std::string& name) const { return features(name).at(0).parts[0]; }

  Terrain terrain;
  Grid grid;
  Raster ground;
  Raster water;
};

const std::string kWorld = "size = 2000, resolution = 201";
const std::string kHills = "{op = 'noise', wavelength = 1200}, {op = 'remap', to = [0, 200]}";
const std::string kPhysical = "{op = 'erode', mode = 'physical'}";

// A plane that falls by `drop` metres from east to west, with its foot at 0.
std::string slope(double drop) {
  return fmt::format("{{op = 'shape', type = 'gradient', points = [[0, 0], [2000, 0]], height = {}}}", drop);
}

std::string river(const std::string& points, const std::string& keys = "name = 'river'") {
  return fmt::format("{{op = 'path', profile = 'river', points = {}, {}}}", points, keys);
}

// A point each 20 m along y = 1000, which leave a river no room to wind.
std::string straight(int from, int to) {
  std::string points;
  for (int x = from; x != to; x += from < to ? 20 : -20) points += fmt::format("[{}, 1000],", x);
  return fmt::format("[{}[{}, 1000]]", points, to);
}

double length_of(std::span<const Vec3> line) {
  double sum = 0;
  for (std::size_t i = 1; i < line.size(); ++i) sum += length((line[i] - line[i - 1]).ground());
  return sum;
}

double distance_to(std::span<const Vec3> line, Vec2 point) {
  double least = HUGE_VAL;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Vec2 leg = (line[i] - line[i - 1]).ground();
    const Vec2 offset = point - line[i - 1].ground();
    least =
        std::min(least, length(offset - leg * std::clamp(dot(offset, leg) / std::max(dot(leg, leg), 1e-12), 0.0, 1.0)));
  }
  return least;
}

// The lowest level at which water from a place reaches the world's edge (a minimax path).
float spill_level(const Land& land, const Raster& ground, Vec2 place) {
  using Visit = std::tuple<float, Index, Index>;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> front;
  Raster seen(ground.window());
  front.emplace(land.at(ground, place), std::lround(land.grid.column_at(place.x)),
                std::lround(land.grid.row_at(place.y)));
  for (;;) {
    const auto [level, c, r] = front.top();
    front.pop();
    if (c == 0 || r == 0 || c + 1 == ground.width() || r + 1 == ground.height()) return level;
    for (Index k = 0; k < 9; ++k) {
      const Index x = c + k % 3 - 1;
      const Index y = r + k / 3 - 1;
      if (std::exchange(seen.view()(x, y), 1.0F) == 0) front.emplace(std::max(level, ground(x, y)), x, y);
    }
  }
}

// On the raster itself, a sample lies up to 0.71 cells from the line, so its level is one of the line's nearby, or
// of the water that runs on from its end.
void expect_wet_and_falling(const Land& land, std::span<const Vec3> line) {
  const Raster level = land.field("water.level");
  std::vector<Vec3> course(line.begin(), line.end());
  for (const Feature& other : land.features("rivers")) {
    if (other.parts[0].front() == line.back())
      course.insert(course.end(), other.parts[0].begin(), other.parts[0].end());
  }
  const double reach = 1.5 * land.grid.coarsest_spacing();
  for (std::size_t i = 0; i < line.size(); ++i) {
    ASSERT_LE(line[i].z, line[i > 0 ? i - 1 : 0].z) << i;
    Range near;
    for (std::size_t k = 1; k < course.size(); ++k) {
      for (int eighths = 0; eighths <= 8; ++eighths) {
        const Vec3 point = course[k - 1] + (course[k] - course[k - 1]) * (eighths / 8.0);
        if (length((point - line[i]).ground()) < reach) near.include({point.z, point.z});
      }
    }
    ASSERT_NEAR(land.at(level, line[i].ground()), near.middle(), near.span() / 2 + 0.02) << i;
  }
}

TEST(DrawnRiver, PassesItsPointsAndNeverRisesOnAnyLandInAnyOrder) {
  const std::string found = "{op = 'rivers'}";
  const std::string full = "{op = 'erode', bake = 129}";
  for (int seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    std::vector<Vec2> points;
    std::string typed;
    for (int k = 0; k < 4; ++k) {
      points.push_back(
          {std::round(200 + 450 * k + 200 * unit(mix(seed, k))), std::round(300 + 1400 * unit(mix(seed, k, 1)))});
      typed += fmt::format("[{}, {}],", points[k].x, points[k].y);
    }
    const std::string own = river("[" + typed + "]");
    const std::array<std::vector<std::string>, 6> orders{{{own},
                                                          {own, kPhysical, found},
                                                          {kPhysical, own},
                                                          {kPhysical, found, own},
                                                          {own, full},
                                                          {full, own, "{op = 'rivers', bake = 201, lakes = 'drain'}"}}};
    std::string layers = kHills;
    for (const std::string& layer : orders.at(seed - 1)) layers += ", " + layer;
    const Land land(kWorld, layers, seed);
    const Feature feature = land.features("river").at(0);
    for (const Vec2 point : points) {
      EXPECT_LT(distance_to(feature.parts[0], point), 1e-6);
      EXPECT_GT(land.at(land.water, point), 0);
    }
    expect_wet_and_falling(land, feature.parts[0]);
    EXPECT_EQ(std::ranges::count(land.features("rivers"), feature.id, &Feature::id), 1);
  }
}

TEST(DrawnRiver, KeepsWithinItsWidthOfClosePointsAndIsAsWideAsStated) {
  const Land land(kWorld, slope(60) + "," + river(straight(1900, 0), "name = 'river', width = 60"));
  for (const Vec3 point : land.line("river")) EXPECT_LT(std::abs(point.y - 1000), 60);
  const auto wet = std::ranges::count_if(land.water.samples(), [](float depth) { return depth > 0; });
  EXPECT_NEAR(double(wet) * 100 / 1900, 60, 6);
  EXPECT_EQ(std::ranges::count(land.field("river").samples(), 1.0F), wet);
}

TEST(DrawnRiver, WindsBetweenDistantPointsByUnderNineWidths) {
  const Land land(kWorld, slope(60) + "," + river("[[1900, 1000], [0, 1000]]", "name = 'river', width = 6"));
  const std::vector<Vec3> line = land.line("river");
  const auto [south, north] = std::ranges::minmax(line, {}, &Vec3::y);
  EXPECT_NEAR(north.y - 1000, 6 * 6, 3 * 6);
  EXPECT_NEAR(1000 - south.y, 6 * 6, 3 * 6);
  EXPECT_NEAR(length_of(line) / 1900, 1.3, 0.2);  // The sinuosity of a winding river, short of a meandering one's.
}

TEST(DrawnRiver, WindsClearOfItsNeighbour) {
  const Land land(
      kWorld,
      slope(60) + "," + river("[[[1900, 1000], [0, 1000]], [[1900, 1060], [0, 1060]]]", "name = 'river', width = 5"));
  const std::vector<Feature> lines = land.features("river");
  ASSERT_EQ(lines.size(), 2U);
  const std::vector<Vec3>& one = lines[0].parts[0];
  for (const Vec3 point : lines[1].parts[0]) ASSERT_GT(distance_to(one, point.ground()), 5);
}

TEST(DrawnRiver, CutsThroughARidgeAndRaisesNoGround) {
  const std::string ground = slope(60) + ", {op = 'shape', type = 'circle', radius = 400, height = 150}";
  constexpr double kFallACell = 0.3;  // A bank is as high as the water that is nearest to it.
  const Raster before = build("world = {" + kWorld + "}\nlayer = [" + ground + "]");
  const Land land(kWorld, ground + "," + river(straight(1900, 0)));
  EXPECT_LT(land.at(land.ground, {1000, 1000}), 60);
  for (Index i = 0; i < before.window().samples(); ++i)
    ASSERT_LT(land.ground.samples()[i], before.samples()[i] + kFallACell) << i;
  EXPECT_EQ(land.at(land.ground, {100, 1900}), land.at(before, {100, 1900}));
}

TEST(DrawnRiver, HasThePinnedLevelsAndRefusesThoseThatRise) {
  const Land land(kWorld, slope(60) + "," + river("[[1900, 1000, 70], [1000, 1000, 10], [0, 1000]]"));
  const Raster level = land.field("water.level");
  EXPECT_NEAR(land.at(level, {1900, 1000}), 70, 0.01);
  EXPECT_NEAR(land.at(level, {1000, 1000}), 10, 0.01);
  expect_wet_and_falling(land, land.line("river"));
  EXPECT_NE(error_of("layer = [" + river("[[0, 0, 5], [50, 0], [100, 0, 6]]") + "]")
                .find("would rise from 5 m at point 1 to 6 m at point 3"),
            std::string::npos);
  EXPECT_NE(
      error_of("layer = [{op = 'lake', name = 'tarn', level = 30}," + river("[[100, 4000, 5], [4000, 4000]]") + "]")
          .find("would rise from 5 m at point 1 to 30 m at the lake of layer \"tarn\""),
      std::string::npos);
  EXPECT_NE(error_of("layer = [" + river("[[0, 0], [50, 0]]", "mask = 'slope'") + "]").find("takes no \"mask\""),
            std::string::npos);
}

TEST(DrawnRiver, DrawnFromTheSeaRunsToTheSea) {
  const Land land(kWorld + ", sea_level = 10", slope(60) + "," + river("[[100, 1000], [1900, 1200]]"));
  const std::vector<Vec3> line = land.line("river");
  EXPECT_EQ(line.front().x, 1900);
  EXPECT_EQ(line.back().z, 10);
}

TEST(DrawnRiver, ATributaryMeetsItsTrunkAtOneLevelAndAddsItsFlow) {
  const Land land(kWorld, slope(60) + "," + river("[[1900, 1700], [1000, 1020]]", "name = 'brook'") + "," +
                              river(straight(1900, 0), "name = 'river', width = 30"));
  const Feature brook = land.features("brook").at(0);
  const Vec3 mouth = brook.parts[0].back();
  EXPECT_EQ(std::ranges::count(land.line("river"), mouth), 1);
  const Raster flow = land.field("flow");
  const auto most_at = [&](Index column) {
    float most = 0;
    for (Index r = 98; r <= 102; ++r) most = std::max(most, flow(column, r));
    return most;
  };
  EXPECT_NEAR(most_at(90) - most_at(112), brook.values[2], 0.05);
}

TEST(DrawnRiver, ErosionsRiversEndInItAndNoneCrossesIt) {
  const Land land(kWorld, kHills + "," + kPhysical + "," + river(straight(0, 2000), "name = 'river', width = 6") +
                              ", {op = 'rivers'}");
  const Feature own = land.features("river").at(0);
  int mouths = 0;
  for (const Feature& other : land.features("rivers")) {
    if (other.id == own.id) continue;
    const std::vector<Vec3>& line = other.parts[0];
    const auto [south, north] = std::ranges::minmax(line, {}, &Vec3::y);
    EXPECT_FALSE(south.y < 993 && north.y > 1007) << line[0].x;
    if (distance_to(own.parts[0], line.back().ground()) > 3) continue;
    ++mouths;
    const auto gap = [&](Vec3 point) { return length((point - line.back()).ground()); };
    EXPECT_NEAR(line.back().z, std::ranges::min(own.parts[0], {}, gap).z, 1);
  }
  EXPECT_GT(mouths, 3);
}

TEST(Lake, LiesAtItsLevelAndItsRimHoldsIt) {
  const std::array<std::string, 3> afters{"", "," + kPhysical + ", {op = 'rivers'}", ", {op = 'erode', bake = 129}"};
  for (int seed = 1; seed <= 3; ++seed) {
    SCOPED_TRACE(seed);
    const std::string level = seed % 2 == 0 ? ", level = 150" : "";
    const Land land(
        kWorld, kHills + ", {op = 'lake', name = 'tarn', radius = 200, depth = 9" + level + "}" + afters.at(seed % 3),
        seed);
    const double own = land.features("tarn").at(0).values[0];
    if (seed % 2 == 0) {
      EXPECT_EQ(own, 150);
    }
    const Raster mask = land.field("tarn");
    const Raster levels = land.field("water.lake_level");
    double area = 0;
    float deepest = 0;
    for (Index i = 0; i < mask.window().samples(); ++i) {
      if (mask.samples()[i] == 0) continue;
      area += 100;
      deepest = std::max(deepest, land.water.samples()[i]);
      ASSERT_NEAR(levels.samples()[i], own, 0.001);
    }
    EXPECT_NEAR(area / (M_PI * 200 * 200), 1, 0.25);
    EXPECT_NEAR(deepest, 9, 0.01);
    EXPECT_GT(spill_level(land, land.ground, {1000, 1000}), own - 0.15);
    EXPECT_TRUE(std::ranges::any_of(land.features("lakes"),
                                    [&](const Feature& lake) { return std::abs(lake.values[0] - own) < 0.01; }));
  }
}

TEST(Lake, ACirclesShoreHasBaysAndNeverCrossesItself) {
  for (int seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    const Land land("size = 2000, resolution = 9", kHills + ", {op = 'lake', name = 'tarn', radius = 200}", seed);
    const std::vector<Vec3> shore = land.line("tarn");
    const auto side = [&](std::size_t i, std::size_t k) {
      return cross((shore[i + 1] - shore[i]).ground(), (shore[k] - shore[i]).ground()) > 0;
    };
    double area = 0;
    for (std::size_t i = 0; i + 1 < shore.size(); ++i) {
      area += cross(shore[i].ground(), shore[i + 1].ground()) / 2;
      for (std::size_t k = i + 2; k + (i == 0 ? 2 : 1) < shore.size(); ++k) {
        ASSERT_FALSE(side(i, k) != side(i, k + 1) && side(k, i) != side(k, i + 1)) << i << " " << k;
      }
    }
    // Shoreline development, which is 1 for a circle.
    EXPECT_NEAR(length_of(shore) / std::sqrt(4 * M_PI * area), 1.7, 0.5);
  }
}

TEST(Lake, SpillsAtItsLowestPlaceAndTheWaterRunsOnToTheSea) {
  const Land land(kWorld + ", sea_level = 5", slope(60) + ", {op = 'lake', radius = 200, level = 35}");
  const std::vector<Feature> lines = land.features("rivers");
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_LT(lines[0].parts[0].front().x, 900);
  EXPECT_EQ(lines[0].parts[0].front().z, 35);
  EXPECT_EQ(lines[0].parts[0].back().z, 5);
  EXPECT_NEAR(spill_level(land, land.ground, {1000, 1000}), 35, 0.15);
}

TEST(Lake, ARiverThatCrossesItIsItsInletAndItsOnlyOutlet) {
  const Land land(kWorld, slope(60) + "," + river("[[1900, 1000], [1000, 1000], [0, 1500]]") +
                              ", {op = 'lake', radius = 200, level = 28}");
  EXPECT_EQ(land.features("rivers").size(), 1U);
  for (const Vec3 point : land.line("river")) {
    if (length(point.ground() - Vec2{1000, 1000}) < 80) {
      EXPECT_EQ(point.z, 28);
    }
  }
  expect_wet_and_falling(land, land.line("river"));
}

TEST(DrawnWater, HasTheSameBitsInWindowsThatAreReadBeforeTheWhole) {
  const std::string recipe = "world = {size = 2000, resolution = 65}\nlayer = [" + kHills +
                             ", {op = 'lake', radius = 200}," + river("[[1900, 300], [1000, 1000], [0, 1500]]") + "]";
  const Raster whole = build(recipe);
  const Terrain terrain = load(recipe);
  for (const Window& part : {Window{21, 19, 13, 27}, Window{3, 30, 45, 9}, Window{23, 31, 7, 5}}) {
    EXPECT_TRUE(same_bits(terrain.heights().read(terrain.world().grid, part).view(), whole.view().crop(part)));
  }
}

TEST(DrawnWater, CrossesTheSeamOfAWrappedWorldWithTheSameBitsInEveryWindow) {
  const Land land(
      "size = 2000, resolution = 128, wrap = true",
      kHills + ", {op = 'lake', at = [0, 1000], radius = 200}," + river("[[1200, 300, 150], [1900, 1000]]"));
  EXPECT_GT(land.at(land.water, {50, 1000}), 0);
  EXPECT_GT(land.at(land.water, {1950, 1000}), 0);
  const Window part{77, 31, 45, 59};
  const Window lapped{77 - (land.grid.columns - 1), 31 + land.grid.rows - 1, 45, 59};
  for (const Window& window : {part, lapped}) {
    EXPECT_TRUE(same_bits(land.terrain.heights().read(land.grid, window).view(), land.ground.view().crop(part)));
  }
}

}  // namespace TEST_FILE
}  // namespace esker::test
