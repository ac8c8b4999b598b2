// How steep the ground is.
#include <array>

#include "engine/op_type.h"
#include "ops/derive/between.h"
#include "ops/derive/gradient.h"

namespace esker::ops {
namespace {

constexpr Range kAngles{0, 90};

// Good to 3e-5 degrees. Halving the angle brings its tangent into 0..1 without a branch, so loops over this vectorise.
// The polynomial is Abramowitz & Stegun's 4.4.49.
float degrees_of_gradient(float east, float south) {
  constexpr std::array kTerms{0.0028662257F,  -0.0161657367F, 0.0429096138F,
                              -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                              0.1999355085F,  -0.3333314528F, 1.0F};
  const float squared = east * east + south * south;
  const float tangent = std::sqrt(squared) / (1 + std::sqrt(1 + squared));
  float sum = 0;
  for (const float term : kTerms) sum = sum * (tangent * tangent) + term;
  return std::min(sum * tangent * float(360 / maths::kPi), float(kAngles.high));
}

// Slope takes a planet for the sphere of its equator.
Grid on_sphere(Grid grid) {
  if (grid.planet) grid.planet->polar = grid.planet->equatorial;
  return grid;
}

struct Slope : Between {
  static constexpr auto name = "slope";
  static constexpr auto summary = "Steepness in degrees, or a mask of the ground between two angles";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach, Hook::bounds};

  static void describe(Parameters<Slope>& p) {
    p.angle("between", &Slope::between, kBetweenHelp).within(kAngles.low, kAngles.high);
    as_feather(p.angle("feather", &Slope::feather,
                       "Width of the fade across each end; by default a quarter of the interval, up to 5")
                   .within(kAngles.low, kAngles.high));
  }

  void prepare(const Setting& setting) { input_ = PlanetInput(setting); }

  static Reach reach(const Grid&) { return Reach::local({1, 1}); }

  // Horn's (1981) differences over the eight neighbours.
  void apply(const Block& block) const {
    const Grid grid = on_sphere(block.grid);
    const Metric metric(grid, block.out.window);
    constexpr double kCrowding = 1.0 / 32;  // Metres. Rounding a height of 4 km then tilts the ground by half a degree.
    Gradients gradients(block, input_, kCrowding);
    for (Index r = 0; r < block.height(); ++r) {
      float* out = block.out.row(r);
      if (const auto falls = gradients.crowded() ? gradients.near_pole(r) : std::span<const Gradients::Fall>();
          !falls.empty()) {
        for (Index c = 0; c < block.width(); ++c) out[c] = degrees_of_gradient(float(falls[c].steepness), 0);
        continue;
      }
      // On a coarse map, the pole's own row counts as level.
      const Vec2 cell = metric.cell(r);
      const Vec2 per_metre = cell.x == 0 ? Vec2{} : Vec2{1 / cell.x, 1 / cell.y};
      const auto per_x = float(per_metre.x / 8);
      const auto per_y = float(per_metre.y / 8);
      const ConstView in = block.input;
      for (Index c = 0; c < block.width(); ++c) {
        const auto across = [&](Index row) { return in(c + 1, row) - in(c - 1, row); };
        const auto down = [&](Index column) { return in(column, r + 1) - in(column, r - 1); };
        const float void_or_zero = 0 * in(c, r);
        out[c] = degrees_of_gradient((across(r - 1) + 2 * across(r) + across(r + 1)) * per_x + void_or_zero,
                                     (down(c - 1) + 2 * down(c) + down(c + 1)) * per_y);
      }
    }
    to_mask(block.out, kAngles, 5);
  }

 private:
  PlanetInput input_;
};

}  // namespace

OpType slope() { return op_type<Slope>(); }

}  // namespace esker::ops
