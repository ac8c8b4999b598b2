// Stairs: one endless flight, or a square pyramid.
#include "core/maths.h"
#include "engine/op_type.h"
#include "ops/shapes/patch.h"

namespace esker::ops {
namespace {

// Whole treads in a distance. A sample on a riser belongs to the further tread, whichever way its position rounds.
double treads_in(double distance, double run) { return std::floor(distance / run + 1e-6); }

struct Steps {
  std::optional<double> rise;
  std::optional<double> run;
  double direction = 0;
  std::optional<Vec2> at;

  static constexpr auto name = "steps";
  static constexpr auto summary = "Stairs, straight or as a pyramid";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::error_bound};

  static void describe(Parameters<Steps>& p) {
    p.rise("rise", &Steps::rise, "Height of each step, negative to go down; by default a fifth of the run");
    p.length("run", &Steps::run, "Depth of each tread; by default 1/32 of the world's longer side").at_least(1e-3);
    p.angle("direction", &Steps::direction, "The way the stairs climb from (0, 0), anticlockwise from east")
        .within(-360, 360);
    p.place("at", &Steps::at, "Makes a pyramid with its top here, as wide as the world's shorter side allows")
        .instead_of("direction");
  }

  void prepare(const Setting& setting) {
    if (setting.wrap && !at) {
      setting.fail("direction", "straight stairs cannot wrap",
                   "use `at` for a pyramid, or set wrap = false in [world]");
    }
    run_ = run.value_or(setting.extent.longer_side() / 32);
    rise_ = rise.value_or(run_ / 5);
    pyramid_steps_ = std::max(treads_in(setting.extent.shorter_side() / 2, run_), 1.0);
    const double half = pyramid_steps_ * run_;
    if (at) shapes::warn_if_outside(setting, shapes::Box::around(*at, {half, half}), "a pyramid");
    if (setting.wrap) period_ = setting.extent.size;
  }

  void apply(const Block& block) const {
    if (!at) {
      const Vec2 up = maths::direction_degrees(direction);
      block.generate([&](Index c, Index r) { return rise_ * treads_in(dot(Vec2{block.x(c), block.y(r)}, up), run_); });
      return;
    }
    block.generate([&](Index c, Index r) {
      return rise_ * std::max(pyramid_steps_ - treads_in(from_top({block.x(c), block.y(r)}), run_), 0.0);
    });
  }

  // A riser is sheer at any spacing. A sample answers for those within half a cell's diagonal.
  void error_bound(const Block& block) const {
    const Vec2 up = maths::direction_degrees(direction);
    const double near = length(block.grid.spacing()) / 2;
    block.generate([&](Index c, Index r) {
      const Vec2 place{block.x(c), block.y(r)};
      const double along = at ? from_top(place) : dot(place, up);
      return treads_in(along - near, run_) == treads_in(along + near, run_) ? 0 : std::abs(rise_);
    });
  }

 private:
  static double apart(double offset, double period) {
    return std::abs(period > 0 ? offset - period * std::round(offset / period) : offset);
  }

  double from_top(Vec2 place) const {
    const Vec2 offset = place - at.value_or(Vec2{});
    return std::max(apart(offset.x, period_.x), apart(offset.y, period_.y));
  }

  double rise_ = 0;
  double run_ = 1;
  double pyramid_steps_ = 1;
  Vec2 period_;  // Zero unless the world wraps.
};

}  // namespace

OpType steps() { return op_type<Steps>(); }

}  // namespace esker::ops
