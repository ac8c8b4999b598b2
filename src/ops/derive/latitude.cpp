// How far north or south a planet's ground lies.
#include "engine/op_type.h"
#include "ops/derive/between.h"

namespace esker::ops {
namespace {

constexpr Range kLatitudes{-90, 90};

struct Latitude : Between {
  static constexpr auto name = "latitude";
  static constexpr auto summary = "Degrees north, or a mask of the belt between two latitudes";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::planets;
  static constexpr Hooks hooks{Hook::apply, Hook::bounds};

  static void describe(Parameters<Latitude>& p) {
    p.angle("between", &Latitude::between, kBetweenHelp).within(kLatitudes.low, kLatitudes.high);
    as_feather(p.angle("feather", &Latitude::feather,
                       "Width of the fade across each end; by default a quarter of the interval, up to 10")
                   .within(0, kLatitudes.span()));
  }

  void apply(const Block& block) const {
    for (Index r = 0; r < block.height(); ++r) {
      const double north = block.grid.latitude(block.out.window.row + r);
      const double folded = std::abs(north) > 90 ? std::copysign(180, north) - north : north;
      std::fill_n(block.out.row(r), block.width(), float(folded));
    }
    to_mask(block.out, kLatitudes, 10);
  }
};

}  // namespace

OpType latitude() { return op_type<Latitude>(); }

}  // namespace esker::ops
