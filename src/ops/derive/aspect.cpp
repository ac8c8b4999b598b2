// Which way the ground faces.
#include "engine/op_type.h"
#include "ops/derive/between.h"
#include "ops/derive/gradient.h"

namespace esker::ops {
namespace {

struct Aspect : Between {
  static constexpr auto name = "aspect";
  static constexpr auto summary =
      "The way downhill in degrees clockwise from north (0 where level), or a mask of slopes that face one way";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach, Hook::bounds};

  static void describe(Parameters<Aspect>& p) {
    p.angle("between", &Aspect::between,
            "Gives a mask instead: 1 from the first bearing clockwise to the second, fading out on slopes under 1 "
            "degree; north is [-45, 45] or [315, 405]")
        .within(-360, 720);
    as_feather(p.angle("feather", &Aspect::feather,
                       "Width of the fade across each end; by default a quarter of the interval, up to 45"));
  }

  void prepare(const Setting& setting) { input_ = PlanetInput(setting); }

  static Reach reach(const Grid&) { return Reach::local({1, 1}); }

  void apply(const Block& block) const {
    // Bearings are taken in the turn that has the interval at its middle.
    const double first = between ? between->middle() - 180 : 0;
    from_falls(block, [&](Vec2 way, const float& /*before*/) {
      if (std::isnan(way.x + way.y)) return kVoid;
      const double degrees = maths::degrees(maths::atan2(way.x, way.y));
      const auto bearing = float(degrees - 360 * std::floor((degrees - first) / 360));
      return bearing < float(first + 360) ? bearing : float(first);
    });
    if (!between) return;
    to_mask(block.out, between->span() >= 360 ? *between : kUnlimited, 45);
    const double full_slope = maths::tan_degrees(1);
    from_falls(block, [&](Vec2 way, const float& mask) { return mask * maths::smoothstep(length(way) / full_slope); });
  }

 private:
  // Sets each sample to value(the way downhill, the sample).
  void from_falls(const Block& block, auto value) const {
    Gradients gradients(block, input_);
    for (Index r = 0; r < block.height(); ++r) {
      float* out = block.out.row(r);
      const auto falls = gradients.near_pole(r);
      const Vec2 cell = gradients.cell(r);
      for (Index c = 0; c < block.width(); ++c) {
        out[c] = float(value(falls.empty() ? downhill(block.input, c, r, cell) : falls[c].way, out[c]));
      }
    }
  }

  PlanetInput input_;
};

}  // namespace

OpType aspect() { return op_type<Aspect>(); }

}  // namespace esker::ops
