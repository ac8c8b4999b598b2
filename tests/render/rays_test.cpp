#include <gtest/gtest.h>

#include "core/hash.h"
#include "render/perspective/exposure.h"
#include "render/perspective/height_field.h"

namespace esker::perspective {
namespace {

Raster ground_of(Index columns, Index rows, const std::function<double(double x, double y)>& height) {
  Raster heights(columns, rows);
  for (Index r = 0; r < rows; ++r) {
    for (Index c = 0; c < columns; ++c) heights(c, r) = float(height(double(c), double(r)));
  }
  return heights;
}

Ray random_ray(int seed, double height) {
  const auto random = [&](int which) { return unit(mix(Hash(7), seed, which)); };
  // Every fourth runs along a line of the grid.
  const bool aligned = seed % 4 == 0;
  const double heading = aligned ? 90 * std::floor(4 * random(0)) : 360 * random(0);
  const Vec3 origin{70 * random(1) - 10, 50 * random(2) - 10, height};
  return {aligned ? Vec3{std::floor(origin.x), std::floor(origin.y), height} : origin,
          direction_of(heading * kDegree, (5 - 60 * random(3)) * kDegree)};
}

bool within(Vec3 at, double margin) {
  return at.x > margin && at.x < 50 - margin && at.y > margin && at.y < 29 - margin;
}

TEST(Rays, MeetAPlaneWhereItsEquationSays) {
  const HeightField field(ground_of(51, 30, [](double x, double y) { return 0.125 * x - 0.25 * y; }));
  int hits = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    const Ray ray = random_ray(seed, 12);
    const Vec3 normal{-0.125, 0.25, 1};
    const double distance = -dot(ray.origin, normal) / dot(ray.direction, normal);
    if (distance < 0 || !within(ray.at(distance), 0.01)) continue;
    ++hits;
    EXPECT_NEAR(field.hit(ray, 1e9).value_or(-1), distance, 1e-6) << seed;
    EXPECT_FALSE(field.hit(ray, distance - 0.01)) << seed;
  }
  EXPECT_GT(hits, 300);
  EXPECT_NEAR(field.gradient_at({7.3, 9.9}).x, 0.125, 1e-6);
  EXPECT_NEAR(field.gradient_at({7.3, 9.9}).y, -0.25, 1e-6);
}

TEST(Rays, StopWhereAPlainMarcherFirstGoesUnderRoughGround) {
  const HeightField field(ground_of(51, 30, [](double x, double y) {
    return 2 * std::sin(x / 4) * std::cos(y / 3) + 2 * unit(mix(Hash(1), int(x), int(y)));
  }));
  int hits = 0;
  for (int seed = 0; seed < 600; ++seed) {
    const Ray ray = random_ray(seed, 4.5);
    const auto clearance = [&](double along) { return ray.at(along).z - field.height_at(ray.at(along).ground()); };
    const std::optional<double> found = field.hit(ray, 1e9);
    for (int step = 0; step < int(found.value_or(90) * 25); ++step) {
      if (within(ray.at(step / 25.0), 0)) {
        ASSERT_GT(clearance(step / 25.0), -1e-4) << seed;
      }
    }
    if (!found || !within(ray.at(*found), 1e-6)) continue;
    ++hits;
    EXPECT_NEAR(clearance(*found), 0, 1e-4) << seed;
  }
  EXPECT_GT(hits, 150);
}

TEST(Rays, FallStraightDown) {
  const HeightField field(Raster(5, 3, 2));
  EXPECT_NEAR(field.hit({{1.5, 1, 10}, {0, 0, -1}}, 1e9).value_or(-1), 8, 1e-9);
  EXPECT_FALSE(field.hit({{9, 1, 10}, {0, 0, -1}}, 1e9));
  EXPECT_FALSE(field.hit({{1.5, 1, 10}, {0, 0, 1}}, 1e9));
}

TEST(Exposure, ATowersShadowIsItsHeightOverTheTangentOfTheSunsPitch) {
  constexpr double kRadius = 14;
  constexpr double kHeight = 20;
  const Raster tower = ground_of(161, 161, [&](double x, double y) {
    return length(Vec2{x - 80, y - 80}) <= kRadius ? kHeight : 0;
  });
  for (const double heading : {0, 30, 90, 135, 200, 290}) {
    for (const double pitch : {25, 50}) {
      const Shares sun = sun_exposure(tower, 0, direction_of(heading * kDegree, pitch * kDegree));
      const auto exposure = [&](double behind) {
        const Vec2 at = Vec2{80, 80} - direction_of(heading * kDegree, 0).ground() * behind;
        return Cell(at, 161, 161).blend(sun);
      };
      const double tip = kRadius + kHeight / std::tan(pitch * kDegree);
      EXPECT_LT(exposure(tip - 2), 0.5) << heading << " " << pitch;
      EXPECT_GT(exposure(tip + 1), 0.5) << heading << " " << pitch;
      EXPECT_EQ(exposure(kRadius + 3), 0);
      EXPECT_FLOAT_EQ(exposure(-kRadius - 3), 1);
    }
  }
}

TEST(Exposure, TheFootOfAFunnelSeesTheSkyAboveItsWalls) {
  const Raster funnel = ground_of(61, 61, [](double x, double y) { return length(Vec2{x - 30, y - 30}); });
  EXPECT_NEAR(sky_exposure(funnel, 0, 1)(30, 30), 1 - std::sin(45 * kDegree), 0.005);
  EXPECT_FLOAT_EQ(sky_exposure(funnel, 20, 1)(30, 30), 1);  // Flooded.
}

}  // namespace
}  // namespace esker::perspective
