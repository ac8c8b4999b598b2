#include "ops/erode/stream_power.h"

#include <gtest/gtest.h>

#include <numeric>

#include "core/hash.h"

namespace esker::erosion {
namespace {

Plane rough(Shape shape, Hash seed) {
  Plane plane(shape);
  for (Cell i = 0; i < shape.cells(); ++i) plane[i] = float(unit(mix(seed, i)));
  return blurred(plane);
}

Outlets edges_of(Shape shape) {
  Outlets outlets(shape);
  for (Cell i = 0; i < shape.cells(); ++i) outlets[i] = shape.on_edge(i % shape.width, i / shape.width) ? 1 : 0;
  outlets[0] = 1;
  return outlets;
}

TEST(RoughMaths, AgreesWithLibm) {
  for (int i = -300; i <= 300; ++i) {
    const float x = float(i) / 7;
    EXPECT_NEAR(rough_exp2(x) / std::exp2(x), 1, 1e-4);
    EXPECT_NEAR(rough_log2(std::exp2(x)), x, 1e-4);
  }
}

TEST(Flood, FillsEachHollowToItsSpillHeight) {
  const Shape shape{40, 23};
  const Plane ground = rough(shape, 1);
  const Outlets outlets = edges_of(shape);
  Plane level(shape, 9);  // Lowered until nothing changes (Planchon & Darboux 2002).
  for (int pass = 0; pass < 100; ++pass) {
    for (Cell i = 0; i < shape.cells(); ++i) {
      float lowest = outlets[i] != 0 ? 0 : level[i];
      for (int k = 0; k < 9 && outlets[i] == 0; ++k) lowest = std::min(lowest, level[i + (k / 3 - 1) * 40 + k % 3 - 1]);
      level[i] = std::max(ground[i], lowest);
    }
  }
  Plane filled = rough(shape, 1);
  fill_hollows(filled, outlets, 0);
  for (Cell i = 0; i < shape.cells(); ++i) ASSERT_NEAR(filled[i], level[i], 2e-5);
}

TEST(Drainage, AllTheRainReachesTheOutletsAndRunsDownhill) {
  for (const Shape shape : {Shape{61, 37}, Shape{48, 32, true}}) {
    for (const Routing routing : {Routing{.key = 5}, {.wander = 0.8F}, {.dither = false}}) {
      Plane heights = rough(shape, 2);
      const Outlets outlets = edges_of(shape);
      breach(heights, outlets, 1e-5F);
      const Plane rain = rough(shape, 3);
      Drainage drainage(shape);
      drainage.route(heights, outlets, rain, routing);
      double arrived = 0;
      for (Cell i = 0; i < shape.cells(); ++i) {
        if (outlets[i] != 0) {
          arrived += drainage.area[i];
        } else {
          ASSERT_LT(heights[drainage.receiver[i]], heights[i]);
        }
      }
      EXPECT_NEAR(arrived / std::accumulate(rain.values().begin(), rain.values().end(), 0.0), 1, 1e-5);
    }
  }
}

// On a long ramp, the cell n from the top drains n cells. The slope at rest is that of the rivers, which follows
// Flint's law (steepness * area^-0.6), joined to that of the hillsides.
TEST(StreamPower, SteadySlopeFollowsDrainageArea) {
  constexpr Cell kLength = 200;
  const Shape shape{4, kLength, true};
  constexpr float kCell = 1.0F / 256;
  constexpr float kSteepness = 0.02F;
  Land land{.heights = Plane(shape),
            .steepness = Plane(shape, kSteepness),
            .hardness = Plane(shape, 1),
            .outlets = Outlets(shape, 0),
            .cell = kCell};
  for (Cell i = 0; i < shape.cells(); ++i) {
    const Cell from_foot = kLength - 1 - i / 4;
    land.heights[i] = float(from_foot) * 0.01F;
    land.outlets[i] = from_foot == 0 || i < 4 ? 1 : 0;
  }
  std::fill_n(land.heights.data(), 4, 9.0F);  // A wall, so that no water wraps round.
  StreamPower rivers(shape, 1, 1000);
  for (int step = 0; step < 2000; ++step) {
    rivers.step(land, per_cell(shape, [&](Index i) { return land.heights[i]; }), {});
  }
  for (const Cell cells : {10, 30, 90, 180}) {
    const double basins = cells * 256.0 * kCell * kCell;
    const double river = kSteepness * std::pow(basins, -0.6) / (1 + basins / 15);
    const double hill = 3.6 * std::pow(basins, -0.14) * kSteepness / (kSteepness + 0.53);
    const double slope = (land.heights[4 * cells] - land.heights[4 * (cells + 1)]) / kCell;
    EXPECT_NEAR(slope / (river * hill / std::hypot(river, hill)), 1, 0.01) << cells;
  }
}

}  // namespace
}  // namespace esker::erosion
