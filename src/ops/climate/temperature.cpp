// How warm the year is.
#include "engine/op_type.h"
#include "ops/climate/measure.h"
#include "ops/derive/between.h"

namespace esker::ops {
namespace {

struct Temperature : climate::Measure, Between {
  static constexpr auto name = "temperature";
  static constexpr auto summary = "The yearly mean in °C, or a mask between two temperatures";

  static void describe(Parameters<Temperature>& p) {
    p.number("between", &Temperature::between, kBetweenHelp).within(-1000, 1000).in_unit("°C");
    as_feather(p.number("feather", &Temperature::feather,
                        "Width of the fade across each end; by default a quarter of the interval, up to 2")
                   .within(0, 1000)
                   .in_unit("°C"));
  }

  auto value() const {
    return [this](const climate::Weather& weather, float z, auto... /*unused*/) {
      float degrees = model().temperature(weather, z);
      to_mask({&degrees, 1, {0, 0, 1, 1}}, kUnlimited, 2);
      return degrees;
    };
  }

  void apply(const Block& block) const { model().apply(block, value()); }
  void error_bound(const Block& block) const { model().error_bound(block, value()); }
};

}  // namespace

OpType temperature() { return op_type<Temperature>(); }

}  // namespace esker::ops
