#include "render/shading.h"

#include <numbers>

#include "core/parallel.h"
#include "render/ticks.h"

namespace esker {
namespace {

// A broad lamp, which gives ((1 + cos a) / 2)^4 at an angle a from the normal. Unlike Lambert's cos a, that goes on
// falling past 90 degrees, so slopes that face away keep their detail.
class Lamp {
 public:
  Lamp(double azimuth_degrees, double altitude_degrees, Color on_level_ground) {
    const double azimuth = azimuth_degrees * std::numbers::pi / 180;
    const double altitude = altitude_degrees * std::numbers::pi / 180;
    across_ = Vec2{std::sin(azimuth), std::cos(azimuth)} * std::cos(altitude);
    up_ = std::sin(altitude);
    color_ = on_level_ground * float(1 / falloff(up_));
  }

  // `normal_up` is the vertical part of the unit normal.
  Color on(Vec2 gradient, double normal_up) const {
    return color_ * float(falloff((up_ - dot(gradient, across_)) * normal_up));
  }

 private:
  static double falloff(double cosine) {
    const double square = (1 + cosine) * (1 + cosine) / 4;
    return square * square;
  }

  Vec2 across_;
  double up_;
  Color color_;
};

// Over the cells that are neither level nor void, so that a lake or a sea does not count.
struct Slopes {
  double sum = 0;
  double sum_of_squares = 0;
  double cells = 0;
  double largest_height = 0;
};

Slopes slopes_of(ConstView heights, Vec2 spacing) {
  std::vector<Slopes> rows(heights.height() - 1);
  parallel_for(std::ssize(rows), [&](Index row) {
    Slopes slopes;
    for (Index column = 0; column + 1 < heights.width(); ++column) {
      const double slope = length(cell_gradient(heights, column, row, spacing));
      if (slope == 0 || !std::isfinite(slope)) continue;
      slopes.sum += slope;
      slopes.sum_of_squares += slope * slope;
      slopes.cells += 1;
      slopes.largest_height = std::max<double>(slopes.largest_height, std::abs(heights(column, row)));
    }
    rows[row] = slopes;
  });
  Slopes all;
  for (const Slopes& row : rows) {
    all.sum += row.sum;
    all.sum_of_squares += row.sum_of_squares;
    all.cells += row.cells;
    all.largest_height = std::max(all.largest_height, row.largest_height);
  }
  return all;
}

}  // namespace

double shading_exaggeration(ConstView heights, Vec2 spacing) {
  constexpr double kClearSlope = 0.65;   // Root mean square: gentler ground is raised towards this.
  constexpr double kSteepestMean = 2;    // Steeper ground would be all walls, and is lowered.
  constexpr double kUnseenSlope = 0.02;  // The most that a float's last bit may come to.
  constexpr double kMost = 1000;

  const Slopes slopes = slopes_of(heights, spacing);
  if (slopes.cells == 0) return 1;
  const double mean = slopes.sum / slopes.cells;
  if (mean > kSteepestMean) return round_down(kSteepestMean / mean);

  const double wanted = kClearSlope / std::sqrt(slopes.sum_of_squares / slopes.cells);
  const double rounding =
      slopes.largest_height * std::numeric_limits<float>::epsilon() / std::min(spacing.x, spacing.y);
  return round_down(std::clamp(wanted, 1.0, std::clamp(kUnseenSlope / rounding, 1.0, kMost)));
}

Color light_on(Vec2 gradient) {
  // Warm light from the north-west and cool shadows, as on Swiss maps. A crease that points at the sun is lit alike on
  // both sides, so a weak second lamp stands at a right angle to it.
  static const Lamp sun(315, 35, {0.84F, 0.81F, 0.72F});
  static const Lamp fill(45, 45, {0.10F, 0.12F, 0.16F});
  static const Lamp sky(0, 90, {0.06F, 0.07F, 0.12F});
  const double normal_up = 1 / std::sqrt(1 + dot(gradient, gradient));
  return sun.on(gradient, normal_up) + fill.on(gradient, normal_up) + sky.on(gradient, normal_up);
}

Color shade(Color tint, Color light) {
  const auto channel = [](float base, float factor) {
    const float gain = base * (factor - 1);
    const float room = 1 - base;
    return base + (gain > 0 ? gain * room / (gain + room) : gain);
  };
  return {channel(tint.red, light.red), channel(tint.green, light.green), channel(tint.blue, light.blue)};
}

}  // namespace esker
