// Which way the ground faces.
#include "engine/op_type.h"
#include "ops/derive/between.h"

namespace esker::ops {
namespace {

struct Aspect : Between {
  static constexpr auto name = "aspect";
  static constexpr auto summary =
      "The way downhill in degrees clockwise from north (0 where level), or a mask of slopes that face one way";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::reach, Hook::bounds};

  static void describe(Parameters<Aspect>& p) {
    p.angle("between", &Aspect::between,
            "Gives a mask instead: 1 from the first bearing clockwise to the second, fading out on slopes under 1 "
            "degree; north is [-45, 45] or [315, 405]")
        .within(-360, 720);
    as_feather(p.angle("feather", &Aspect::feather,
                       "Width of the fade across each end; by default a quarter of the interval, up to 45"));
  }

  static Reach reach(const Grid&) { return Reach::local({1, 1}); }

  void apply(const Block& block) const {
    const Vec2 spacing = block.grid.spacing();
    // Bearings are taken in the turn that has the interval at its middle.
    const double first = between ? between->middle() - 180 : 0;
    block.generate([&](Index c, Index r) {
      const Vec2 way = downhill(block.input, c, r, spacing);
      if (std::isnan(way.x + way.y)) return kVoid;
      const double degrees = maths::degrees(maths::atan2(way.x, way.y));
      const auto bearing = float(degrees - 360 * std::floor((degrees - first) / 360));
      return bearing < float(first + 360) ? bearing : float(first);
    });
    if (!between) return;
    to_mask(block.out, between->span() >= 360 ? *between : kUnlimited, 45);
    const double full_slope = maths::tan_degrees(1);
    block.generate([&](Index c, Index r) {
      return block.out(c, r) * maths::smoothstep(length(downhill(block.input, c, r, spacing)) / full_slope);
    });
  }

 private:
  // Horn's (1981) differences over the eight neighbours: the fall for each metre east and north.
  static Vec2 downhill(ConstView in, Index c, Index r, Vec2 spacing) {
    const auto east = [&](Index row) { return in(c - 1, row) - in(c + 1, row); };
    const auto north = [&](Index column) { return in(column, r + 1) - in(column, r - 1); };
    const float void_or_zero = 0 * in(c, r);
    return {(east(r - 1) + 2 * east(r) + east(r + 1) + void_or_zero) / (8 * spacing.x),
            (north(c - 1) + 2 * north(c) + north(c + 1)) / (8 * spacing.y)};
  }
};

}  // namespace

OpType aspect() { return op_type<Aspect>(); }

}  // namespace esker::ops
