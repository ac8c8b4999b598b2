#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numbers>

#include "ops/formula.h"

namespace esker::test {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// Cells are 2 m by 4 m.
Raster blurred(const Formula& height, const std::string& type, double radius, bool wrap = false) {
  return build_with_formula(height, fmt::format(R"(world = {{size = [256, 192], resolution = [{}, {}], wrap = {}}}
      layer = [{{op = "constant"}}, {{op = "blur", type = "{}", radius = {}}}])",
                                                wrap ? 128 : 129, wrap ? 48 : 49, wrap, type, radius));
}

// The continuous filter's Fourier transform, at `phase` radians to a radius.
double response(const std::string& type, double phase) {
  return type == "box" ? std::sin(phase) / phase : std::exp(-phase * phase / 2);
}

TEST(Blur, DampsAWaveAsTheContinuousFilterDoes) {
  for (const std::string type : {"gaussian", "box"}) {
    // The larger radii run on a grid that is coarser along one axis, then along both.
    for (const double radius : {7.0, 11.0, 17.0, 60.0, 130.0, 700.0}) {
      const Formula wave = [=](double x, double y) { return std::sin(1.1 * x / radius + 0.6 * y / radius + 1); };
      const double gain = response(type, 1.1) * response(type, 0.6);
      const Raster expected = blurred([&](double x, double y) { return gain * wave(x, y); }, type, 0);
      EXPECT_LT(largest_difference(blurred(wave, type, radius).view(), expected.view()), 2e-3) << type << radius;
    }
  }
}

TEST(Blur, SpreadsASpikeByItsRadiusEvenBelowOneSample) {
  const Formula spike = [](double x, double y) { return std::hypot(x - 128, y - 96) < 1 ? 1 : 0; };
  for (const std::string type : {"gaussian", "box"}) {
    for (const double radius : {0.2, 0.9, 2.0, 3.3, 11.0}) {
      const Raster land = blurred(spike, type, radius);
      double volume = 0;
      Vec2 variance;
      for (Index r = 0; r < land.height(); ++r) {
        for (Index c = 0; c < land.width(); ++c) {
          volume += land(c, r);
          variance =
              variance + Vec2{4.0 * double((c - 64) * (c - 64)), 16.0 * double((r - 24) * (r - 24))} * land(c, r);
        }
      }
      const double expected = radius * radius / (type == "box" ? 3 : 1);
      EXPECT_NEAR(volume, 1, 1e-5);
      EXPECT_NEAR(variance.x / expected, 1, 1e-4) << type << radius;
      EXPECT_NEAR(variance.y / expected, 1, 1e-4) << type << radius;
      EXPECT_GE(statistics_of(land.view()).range.low, 0);
    }
  }
}

TEST(Blur, LeavesLevelGroundAndPlanesAlone) {
  const Formula level = [](double, double) { return 1234.567; };
  const Formula plane = [](double x, double y) { return 0.3 * x - 0.7 * y; };
  for (const std::string type : {"gaussian", "box"}) {
    for (const double radius : {0.5, 9.0, 150.0, 2048.0}) {
      EXPECT_EQ(statistics_of(blurred(level, type, radius).view()).range, (Range{1234.567F, 1234.567F}));
      EXPECT_LT(largest_difference(blurred(plane, type, radius).view(), blurred(plane, type, 0).view()), 2e-3);
    }
  }
}

TEST(Blur, HeightsChangeSmoothlyWithTheRadius) {
  const Formula waves = [](double x, double y) { return std::sin(x * 0.9) + std::sin(y * 0.4) + std::sin(x * 0.05); };
  for (const std::string type : {"gaussian", "box"}) {
    // At each of these, a filter gains a tap or moves to a coarser grid.
    for (const double radius : {1e-4, 0.5, 1.0, std::sqrt(8.0), 12.0, 12 * 128.0 / 127, 48 * 128.0 / 127}) {
      EXPECT_LT(
          largest_difference(blurred(waves, type, radius - 1e-4).view(), blurred(waves, type, radius + 1e-4).view()),
          2e-3)
          << type << radius;
    }
  }
}

TEST(Blur, ReachesRoundAWorldThatWraps) {
  const Formula wave = [](double x, double) { return x >= 0 && x <= 256 ? std::sin(kTurn * x / 256) : 100; };
  for (const double radius : {5.0, 40.0}) {
    const Raster land = blurred(wave, "gaussian", radius, true);
    const double gain = response("gaussian", kTurn * radius / 256);
    for (Index c = 0; c < land.width(); ++c) {
      ASSERT_NEAR(land(c, 0), gain * std::sin(kTurn * double(c) / double(land.width() - 1)), 2e-3);
    }
  }
}

TEST(Blur, AWideRadiusRunsOnOneGridAtEveryResolution) {
  const auto grid_at = [](Index resolution) {
    return load(R"(layer = [{op = "blur", radius = 1000}])", {.resolution = {{resolution}}}).layers()[0].reach.grid;
  };
  EXPECT_LT(grid_at(257).value_or(Grid{.columns = 257}).columns, 64);
  EXPECT_EQ(grid_at(257), grid_at(16385));
}

TEST(Blur, RefusesARadiusFarWiderThanTheWorld) {
  EXPECT_THAT(error_of(R"(layer = [{op = "blur", radius = 1e10}])"), testing::HasSubstr("radius of 1e+10 m"));
}

}  // namespace
}  // namespace esker::test
