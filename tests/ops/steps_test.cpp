#include <gmock/gmock.h>

#include "ops/generated.h"

namespace esker::test {
namespace TEST_FILE {

Raster stairs(const std::string& keys, const std::string& world = "") {
  return build(one_layer("steps", "size = 6\nspacing = 0.1\n" + world, "run = 0.3\n" + keys));
}

TEST(Steps, EachTreadIsOneRunDeepAndOneRiseAboveTheLast) {
  const Raster east = stairs("rise = 0.17");
  const Raster north = stairs("rise = -0.17\ndirection = 90");
  for (Index i = 0; i <= 60; ++i) {
    const Index tread = i / 3;
    EXPECT_NEAR(east(i, 17), 0.17 * double(tread), 1e-6);
    EXPECT_NEAR(north(17, 60 - i), -0.17 * double(tread), 1e-6);
  }
}

TEST(Steps, AnEndlessFlightClimbsFromItsPlace) {
  const Raster land = stairs("rise = 1\ndirection = 0\nat = [3, 0]");
  for (Index c = 0; c <= 60; ++c) EXPECT_EQ(land(c, 17), c / 3 - 10);
}

TEST(Steps, SlantedStairsLieWithinOneRiseBelowTheirRamp) {
  const Raster land = stairs("rise = 0.15\ndirection = 30");
  for (Index r = 0; r <= 60; ++r) {
    for (Index c = 0; c <= 60; ++c) {
      const double ramp = 0.05 * (double(c) * std::sqrt(0.75) + double(60 - r) * 0.5);
      EXPECT_NEAR(land(c, r), ramp - 0.075, 0.0751);
    }
  }
}

TEST(Steps, APyramidFallsInSquareRingsToLevelGround) {
  const Raster land = stairs("rise = 1\nat = [2, 3.5]");
  for (Index r = 0; r <= 60; ++r) {
    for (Index c = 0; c <= 60; ++c) {
      const Index ring = std::max(std::abs(c - 20), std::abs(r - 25)) / 3;
      EXPECT_EQ(land(c, r), std::max<Index>(10 - ring, 0));
    }
  }
}

TEST(Steps, APyramidWrapsButAFlightCannot) {
  const Raster middle = stairs("at = [3, 3]");
  const Raster corner = stairs("at = [0, 0]", "wrap = true");
  for (Index r = 0; r <= 60; ++r) {
    for (Index c = 0; c <= 60; ++c) EXPECT_EQ(corner(c, r), middle((c + 30) % 60, (r + 30) % 60));
  }
  EXPECT_THAT(error_of(one_layer("steps", "wrap = true", "")), testing::HasSubstr("cannot wrap"));
}

TEST(Steps, ASizedPyramidHasItsPlatformAndWholeTreads) {
  // From the platform's edge to the rectangle's is 1.1 m: three treads, so four risers, and 0.2 m to spare.
  const std::string keys = "at = [3, 2.5]\nplatform = 0.8\n";
  const Raster up = stairs(keys + "rise = 0.25\nsize = [4, 3]");
  const Raster pit = stairs(keys + "rise = -0.25\nsize = [3, 4]\nrotation = 90");
  for (Index r = 0; r <= 60; ++r) {
    for (Index c = 0; c <= 60; ++c) {
      const Index out = std::max(std::abs(c - 30) - 9, std::abs(r - 35) - 4);
      const Index steps = out < 0 ? 4 : std::max<Index>(3 - out / 3, 0);
      ASSERT_EQ(up(c, r), 0.25 * double(steps)) << c << ", " << r;
      ASSERT_EQ(pit(c, r), -up(c, r)) << c << ", " << r;
    }
  }
}

TEST(Steps, ASizedFlightClimbsToItsLandingAndIsAField) {
  const std::string keys = "name = 'flight'\nrise = 0.25\ndirection = 90\nat = [2, 3]\nsize = [3, 1]\nplatform = 1\n";
  const Raster land = stairs(keys + "[[layer]]\nop = 'constant'\nheight = -1\nmask = '!flight'");
  for (Index north = 0; north <= 60; ++north) {
    for (Index c = 0; c <= 60; ++c) {
      const bool inside = c >= 15 && c < 25 && north >= 15 && north < 45;
      const Index steps = std::min<Index>((north - 14) / 3, 7);  // Risers at 1.7 m, 2 m and so on to 3.5 m.
      ASSERT_EQ(land(c, 60 - north), inside ? 0.25 * double(steps) : -1) << c << ", " << north;
    }
  }
}

TEST(Steps, FlightsBackToBackShareOneLandingThatReachesTheWorldsEdges) {
  const std::string flight = "rise = 0.25\nsize = [3, 6]\nplatform = 0.6\n";
  const Raster land = stairs(flight + "direction = 0\nat = [1.5, 3]\n[[layer]]\nop = 'steps'\nrun = 0.3\n" + flight +
                             "direction = 180\nat = [4.5, 3]");
  for (Index r = 0; r <= 60; ++r) {
    for (Index c = 24; c <= 36; ++c) ASSERT_EQ(land(c, r), 9 * 0.25) << c << ", " << r;
  }
}

TEST(Steps, APlatformWiderThanItsStairsLeavesOneStep) {
  const Raster land = stairs("rise = 0.25\nsize = 2\nplatform = 4");
  for (Index c = 0; c <= 60; ++c) EXPECT_EQ(land(c, 30), c > 20 && c < 40 ? 0.25 : 0) << c;
}

}  // namespace TEST_FILE
}  // namespace esker::test
