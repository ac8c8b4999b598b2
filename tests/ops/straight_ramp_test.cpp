#include <gmock/gmock.h>

#include "ops/generated.h"
#include "ops/land.h"

namespace esker::test {
namespace TEST_FILE {

Raster ramp(const std::string& keys) {
  return build(one_layer("shape", "size = 200\nresolution = 201\n", "at = [90, 110]\nheight = 6\n" + keys));
}

// Along the axes of a rectangle that is turned by 30 degrees.
Vec2 turned(double x, double y) {
  const double cosine = std::sqrt(0.75);
  return {(x - 90) * cosine + (y - 110) / 2, (y - 110) * cosine - (x - 90) / 2};
}

TEST(StraightRamp, ACircleIsACone) {
  const auto error = [](double x, double y, double z) {
    return std::abs(z - std::max(6 - std::hypot(x - 90, y - 110) / 10, 0.0));
  };
  EXPECT_LT(largest(ramp("ramp = 'straight'\nradius = 60"), error), 1e-5);
}

TEST(StraightRamp, ARectangleIsAFrustumOfOneSlope) {
  const auto error = [](double x, double y, double z) {
    const Vec2 own = turned(x, y);
    return std::abs(z - std::clamp(0.2 * std::min(60 - std::abs(own.x), 40 - std::abs(own.y)), 0.0, 6.0));
  };
  EXPECT_LT(
      largest(ramp("ramp = 'straight'\ntype = 'rectangle'\nsize = [120, 80]\nrotation = 30\nfeather = 30"), error),
      1e-5);
}

TEST(StraightRamp, AWedgeRisesFromOneSideOverItsFeatherOrItsLength) {
  for (const auto& [feather, run] : {std::pair{"", 120.0}, std::pair{"feather = 100", 100.0}}) {
    const auto error = [run](double x, double y, double z) {
      const Vec2 own = turned(x, y);
      const double inside = std::min(60 - std::abs(own.x), 20 - std::abs(own.y));
      if (std::abs(inside) < 0.75) return 0.0;  // A sheer side takes a cell and a half.
      return std::abs(z - (inside < 0 ? 0 : 6 * std::min((own.x + 60) / run, 1.0)));
    };
    const std::string keys = "ramp = 'wedge'\ntype = 'rectangle'\nsize = [120, 40]\nrotation = 30\n";
    EXPECT_LT(largest(ramp(keys + feather), error), 1e-5) << feather;
  }
  EXPECT_NEAR(height_at(ramp("ramp = 'wedge'\nradius = 60"), 120, 130), 4.5, 1e-5) << "a tilted disc";
}

}  // namespace TEST_FILE
}  // namespace esker::test
