// How much rain and snow falls.
#include "engine/op_type.h"
#include "ops/climate/measure.h"
#include "ops/derive/between.h"

namespace esker::ops {
namespace {

constexpr Range kMillimetres{0, 1e6};

struct Rainfall : climate::Measure, Between {
  static constexpr auto name = "rainfall";
  static constexpr auto summary = "Millimetres of rain and snow a year, or a mask between two amounts";

  static void describe(Parameters<Rainfall>& p) {
    p.number("between", &Rainfall::between, kBetweenHelp).within(kMillimetres.low, kMillimetres.high).in_unit("mm");
    as_feather(p.number("feather", &Rainfall::feather,
                        "Width of the fade across each end; by default a quarter of the interval, up to 200")
                   .within(kMillimetres.low, kMillimetres.high)
                   .in_unit("mm"));
  }

  auto value() const {
    const double widest_fade = between && between->low > 0 ? std::min(between->low, 200.0) : 200;  // Clear of 0.
    return [this, widest_fade](const climate::Weather& weather, float z, auto... /*unused*/) {
      float millimetres = model().rainfall(weather, z);
      to_mask({&millimetres, 1, {0, 0, 1, 1}}, kMillimetres, widest_fade);
      return millimetres;
    };
  }

  void apply(const Block& block) const { model().apply(block, value()); }
  void error_bound(const Block& block) const { model().error_bound(block, value()); }
};

}  // namespace

OpType rainfall() { return op_type<Rainfall>(); }

}  // namespace esker::ops
