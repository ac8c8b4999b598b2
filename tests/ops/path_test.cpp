#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/hash.h"
#include "ops/formula.h"
#include "ops/land.h"
#include "ops/shapes/grade_line.h"

namespace esker::test {
namespace TEST_FILE {

using testing::HasSubstr;

double hills(double x, double y) { return 30 * std::sin(x / 17) * std::cos(y / 23) + y / 3; }
double level(double, double) { return 0; }

std::string recipe(const std::string& keys, const std::string& world = "resolution = 201") {
  return "world = {size = 200, " + world + "}\n[[layer]]\nop = 'constant'\n[[layer]]\nname = 'road'\nop = 'path'\n" +
         keys;
}

double steepest_along_row(const Raster& land, Index y) {
  double most = 0;
  for (Index x = 1; x < land.width(); ++x)
    most = std::max<double>(most, std::abs(height_at(land, x, y) - height_at(land, x - 1, y)));
  return most;
}

TEST(Path, ARoadKeepsItsGradeAcrossAVoid) {
  const auto ramp = [](double x, double) { return std::abs(x - 100) < 40 ? kVoid : x / 20; };
  const Raster land = build_with_formula(ramp, recipe("points = [[0, 80], [200, 80]]\nwidth = 10"));
  for (const Index x : {50, 58, 142, 150}) EXPECT_NEAR(height_at(land, x, 80), double(x) / 20, 0.05) << x;
}

TEST(Path, ARoadIsLevelAcrossWithinItsGradeAndLeavesOtherGroundAlone) {
  const Raster land =
      build_with_formula(hills, recipe("points = [[0, 80], [200, 80]]\nwidth = 10\nshoulder = 15\ngrade = 0.08"));
  const auto error = [&](double x, double y, double z) {
    const double aside = std::abs(y - 80);
    return aside <= 5    ? std::abs(z - height_at(land, Index(x), 80))
           : aside >= 20 ? std::abs(z - float(hills(x, y)))
                         : 0;
  };
  EXPECT_EQ(largest(land, error), 0);
  EXPECT_THAT(steepest_along_row(land, 80), testing::AllOf(testing::Gt(0.04), testing::Lt(0.08001)));
}

TEST(Path, OnAGentleSlopeItKeepsToTheGround) {
  const auto slope = [](double x, double y) { return x / 20 + y / 2; };
  const Raster land = build_with_formula(slope, recipe("points = [[0, 80], [70, 80], [200, 80]]"));
  for (Index x = 0; x <= 200; ++x) EXPECT_NEAR(height_at(land, x, 80), slope(double(x), 80), 1e-4);
}

TEST(Path, ItPassesThroughItsPins) {
  const Raster land =
      build_with_formula(hills, recipe("points = [[20, 20, 5], [100, 40], [150, 100, 14], [90, 150], [30, 170, 9]]"));
  EXPECT_NEAR(height_at(land, 20, 20), 5, 1e-4);
  EXPECT_NEAR(height_at(land, 150, 100), 14, 1e-4);
  EXPECT_NEAR(height_at(land, 30, 170), 9, 1e-4);
}

TEST(Path, BetweenTwoPinsInARowItIsAnEvenRamp) {
  const Raster land = build_with_formula(hills, recipe("points = [[0, 80, 0], [200, 80, 10]]"));
  for (Index x = 0; x <= 200; ++x) EXPECT_NEAR(height_at(land, x, 80), double(x) / 20, 1e-4);
}

TEST(Path, AnyGroundAndPinsGiveALineThroughThePinsWithinTheGrade) {
  for (Hash seed = 0; seed < 40; ++seed) {
    std::vector<double> ground(41);
    for (std::size_t i = 0; i < ground.size(); ++i) ground[i] = 200 * signed_unit(mix(seed, i));
    std::vector<shapes::Pin> pins{{20 * unit(mix(seed, 50)), 0}};
    for (int i = 0; i < 3; ++i) {
      const double run = 50 * unit(mix(seed, 60 + i));
      pins.push_back({pins.back().station + run, pins.back().height + 0.1 * run * signed_unit(mix(seed, 70 + i))});
    }
    const shapes::GradeLine line(ground, 5, 0.1, pins, false);
    for (const shapes::Pin& pin : pins) EXPECT_NEAR(line.at(pin.station), pin.height, 1e-9);
    for (int i = 0; i < 800; ++i) ASSERT_LE(std::abs(line.at((i + 1) / 4.0) - line.at(i / 4.0)), 0.025 + 1e-9);
  }
}

TEST(Path, RoundABendItIsLevelAlongEachRadius) {
  std::string points;
  for (int degrees = -45; degrees <= 135; degrees += 15) {
    const double angle = degrees * M_PI / 180;
    points += fmt::format("[{}, {}, {}],", 60 + 80 * std::cos(angle), 60 + 80 * std::sin(angle), 4 * angle);
  }
  const Raster land = build_with_formula(hills, recipe("width = 20\npoints = [" + points + "]"));
  const auto error = [](double x, double y, double z) {
    const bool on_road = x >= 60 && y >= 60 && std::abs(std::hypot(x - 60, y - 60) - 80) < 9.9;
    return on_road ? std::abs(z - 4 * std::atan2(y - 60, x - 60)) : 0;
  };
  EXPECT_LT(largest(land, error), 0.005);
}

TEST(Path, AHairpinHasNoCliffsOrCreases) {
  const std::string keys = "points = [[-50, 82, 0], [90, 82], [140, 100], [90, 118], [-50, 118, 30]]\nshoulder = 30";
  const auto slope = [](double, double y) { return y / 2; };
  const double coarse = largest_kink(build_with_formula(slope, recipe(keys, "resolution = 401")));
  EXPECT_GT(coarse, 3 * largest_kink(build_with_formula(slope, recipe(keys, "resolution = 801"))));
}

TEST(Path, RidgesRiseAndValleysSinkByTheirHeight) {
  for (const auto& [profile, height] : {std::pair{"ridge", 25.0}, {"valley", -25.0}}) {
    const Raster land = build_with_formula(
        level,
        recipe(fmt::format("points = [[50, 100], [150, 100]]\nprofile = '{}'\nheight = 25\nshoulder = 40", profile)));
    const auto error = [peak = height](double x, double y, double z) {
      return std::abs(z - peak * ease(1 - std::hypot(x - std::clamp(x, 50.0, 150.0), y - 100) / 40));
    };
    EXPECT_LT(largest(land, error), 1e-4);
  }
}

TEST(Path, ARoadNarrowerThanACellKeepsItsArea) {
  const std::string text = recipe("points = [[10, 20], [170, 140]]\nwidth = 2\nshoulder = 0");
  EXPECT_NEAR(volume(build_field(text, "road", {.resolution = Resolution{41}})) * 25, 400, 20);
}

TEST(Path, AnEarlierLayerCanKeepOffItsFootprint) {
  const Raster land = build(R"(world = {size = 200, resolution = 201}
layer = [{op = "constant", height = 9, mask = "!road"},
         {name = "road", op = "path", points = [[0, 80], [200, 80]], shoulder = 10, opacity = 0}])");
  EXPECT_LT(
      largest(land, [](double, double y, double z) { return std::abs(z - 9 * ease((std::abs(y - 80) - 4) / 10)); }),
      1e-5);
}

TEST(Path, ALoopMeetsItselfAtOneHeight) {
  const Raster land =
      build_with_formula(hills, recipe("points = [[100, 30], [170, 100], [100, 170], [30, 100], [100, 30]]"));
  for (Index x = 92; x < 108; ++x) EXPECT_NEAR(height_at(land, x, 30), height_at(land, x + 1, 30), 0.11);
}

TEST(Path, OneThatCrossesAWrappedWorldJoinsUpWithItself) {
  const auto waves = [](double x, double) { return 20 * std::sin(x * M_PI / 100); };
  const Raster land =
      build_with_formula(waves, recipe("points = [[30, 0], [230, 0]]", "resolution = 201, wrap = true"));
  EXPECT_LT(steepest_along_row(land, 0), 0.10001);
  for (Index x = 0; x <= 200; ++x) EXPECT_EQ(height_at(land, x, 3), height_at(land, x, 197));
}

TEST(Path, ImpossiblePointsAreRefusedByName) {
  std::string points = "[0, 0]";
  for (int i = 0; i < 4096; ++i) points += ",[1,1]";
  EXPECT_THAT(error_of(recipe("points = [" + points + "]")), HasSubstr("\"points\" must be a list of 1 to 4096"));
  EXPECT_THAT(error_of(recipe("points = [[5, 5], [5, 5]]")), HasSubstr("2 different points"));
  EXPECT_THAT(error_of(recipe("points = [[0, 0, 0], [50, 0], [100, 0, 11]]")),
              HasSubstr("points 1 and 3 differ by 11 m"));
}

}  // namespace TEST_FILE
}  // namespace esker::test
