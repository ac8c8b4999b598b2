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

// Rough, in steps with level ground between them, and wholly level. The larger shapes are shared among threads.
void for_each_ground(const std::function<void(const Plane&, const Outlets&)>& check) {
  for (const Shape shape : {Shape{40, 23}, Shape{2, 9}, Shape{1, 5, true}, Shape{4100, 18}, Shape{16, 12, true}}) {
    for (const float steps : {1e6F, 6.0F, 0.1F}) {
      if (shape.cells() > 1000 && steps != 6) continue;
      Plane ground = rough(shape, 1);
      for (Cell i = 0; i < shape.cells(); ++i) ground[i] = std::floor(ground[i] * steps) / steps - 0.5F;
      check(ground, edges_of(shape));
    }
  }
}

Plane copy_of(const Plane& plane) {
  return per_cell(plane.shape(), [&](Index i) { return plane[i]; });
}

float lowest_around(const Plane& plane, Cell i) {
  float lowest = plane[i];
  for (const Cell next : neighbours(plane.shape(), i)) lowest = std::min(lowest, plane[next]);
  return lowest;
}

TEST(Flood, FillsEachHollowToItsSpillHeight) {
  for_each_ground([](const Plane& ground, const Outlets& outlets) {
    Plane level(ground.shape(), 9);  // Lowered until nothing changes (Planchon & Darboux 2002).
    std::vector<Cell> lowered;
    const auto lower = [&](Cell i, float to) {
      if (std::max(ground[i], to) >= level[i]) return;
      level[i] = std::max(ground[i], to);
      lowered.push_back(i);
    };
    for (Cell i = 0; i < ground.shape().cells(); ++i) lower(i, outlets[i] != 0 ? ground[i] : 9);
    for (std::size_t done = 0; done < lowered.size();) {
      const Cell i = lowered[done++];
      for (const Cell next : neighbours(ground.shape(), i)) lower(next, level[i]);
    }
    Plane filled = copy_of(ground);
    fill_hollows(filled, outlets, 0);
    EXPECT_TRUE(std::ranges::equal(filled.values(), level.values()));
  });
}

TEST(Flood, BreachingOnlyCutsAndFillingOnlyRaisesAndNeitherLeavesAPit) {
  for_each_ground([](const Plane& ground, const Outlets& outlets) {
    Plane cut = copy_of(ground);
    Plane filled = copy_of(ground);
    breach(cut, outlets, 1e-5F);
    fill_hollows(filled, outlets, 1e-5F);
    for (Cell i = 0; i < ground.shape().cells(); ++i) {
      ASSERT_TRUE(cut[i] <= ground[i] && ground[i] <= filled[i]) << i;
      ASSERT_TRUE(outlets[i] != 0 || (lowest_around(cut, i) < cut[i] && lowest_around(filled, i) < filled[i])) << i;
    }
  });
}

TEST(FlowOrder, VisitsEachCellOnceAndAfterItsReceiversOnAnyNumberOfThreads) {
  for (const Shape shape : {Shape{22, 400}, Shape{128, 64, true}}) {
    Plane heights = rough(shape, 4);
    const Outlets outlets = edges_of(shape);
    breach(heights, outlets, 1e-5F);
    std::vector<Plane> areas;
    for (const int threads : {1, 5}) {
      with_threads(threads, [&] {
        Drainage drainage(shape);
        drainage.route(heights, outlets, rough(shape, 5), {});
        Cells<int> visits(shape);
        for (Cell i = 0; i < shape.cells(); ++i) visits[i] = outlets[i];
        drainage.upstream([&](Cell i) { visits[i] += visits[drainage.receiver[i]] * visits[drainage.other[i]]; });
        EXPECT_EQ(std::ranges::count(visits.values(), 1), shape.cells());
        areas.push_back(std::move(drainage.area));
      });
    }
    EXPECT_TRUE(std::ranges::equal(areas[0].values(), areas[1].values()));
  }
}

TEST(Drainage, AllTheRainReachesTheOutletsAndRunsDownhill) {
  for (const Shape shape : {Shape{61, 37}, Shape{96, 90, true}}) {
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
