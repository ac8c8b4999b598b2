// How high the ground is.
#include <fmt/format.h>

#include "engine/op_type.h"
#include "ops/derive/between.h"

namespace esker::ops {
namespace {

struct Height : Between {
  static constexpr auto name = "height";
  static constexpr auto summary = "The terrain's height, or a mask of the ground between two heights";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::bounds};

  static void describe(Parameters<Height>& p) {
    p.level("between", &Height::between,
            "Gives a mask instead: 1 between these two heights, and 0 outside them; an end at 0% or 100% is open");
    as_feather(
        p.rise("feather", &Height::feather,
               "Width of the fade across each end; by default a quarter of the interval, up to 10% of the relief"));
  }

  void prepare(const Setting& setting) {
    if (!between) return;
    const Range relief = setting.relief();
    if (between->empty()) {
      setting.warn(fmt::format("\"between\" selects nothing: it runs from {:.6g} m down to {:.6g} m on this land",
                               between->low, between->high));
    }
    // Finer grids have peaks and pits past the relief. Any other end holds, as land outside the world may reach it.
    if (float(between->low) == float(relief.low)) limits_.low = between->low;
    if (float(between->high) == float(relief.high)) limits_.high = between->high;
    widest_fade_ = std::max(relief.span() / 10, 0.0);
  }

  void apply(const Block& block) const {
    copy(block.input, block.out);
    to_mask(block.out, limits_, widest_fade_);
  }

 private:
  Range limits_ = kUnlimited;
  double widest_fade_ = 0;
};

}  // namespace

OpType height() { return op_type<Height>(); }

}  // namespace esker::ops
