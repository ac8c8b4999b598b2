// The keys that turn any measure into a mask.
#pragma once

#include "core/maths.h"
#include "core/raster.h"
#include "engine/parameters.h"

namespace esker::ops {

// A measure derives from this, declares both keys in its own units, and ends `apply` with `to_mask`.
struct Between {
  std::optional<Range> between;
  std::optional<double> feather;

  static constexpr auto kBetweenHelp = "Gives a mask instead: 1 between these two values, and 0 outside them";
  // Rules for `feather` that hold for every measure.
  static Parameter& as_feather(Parameter& key) { return key.at_least(0).only_with("between"); }

  // The limits of a measure that has none.
  static constexpr Range kUnlimited{-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

  double fade_width(double widest_default) const {
    return feather.value_or(between ? std::min(between->span() / 4, widest_default) : 0);
  }

  std::optional<Range> bounds(std::size_t /*output*/) const {
    return between ? std::optional(Range{0, 1}) : std::nullopt;
  }

  // Does nothing without `between`. Each end fades over `feather`, and is half way at the end itself; by default over
  // a quarter of the interval, up to `widest_default`. An end at one of the measure's `limits` does not fade.
  void to_mask(View values, Range limits, double widest_default) const {
    if (!between) return;
    constexpr float kOpen = std::numeric_limits<float>::max();
    const float low = between->low > limits.low ? float(between->low) : -kOpen;
    const float high = between->high < limits.high ? float(between->high) : kOpen;
    const auto width = float(fade_width(widest_default));
    for (Index r = 0; r < values.height(); ++r) {
      for (float& value : std::span(values.row(r), values.width())) {
        const float inside = std::min(value - low, high - value);
        if (width > 0) {
          value = maths::smoothstep(0.5F + inside / width);
        } else if (!std::isnan(value)) {
          value = inside >= 0 ? 1 : 0;
        }
      }
    }
  }
};

}  // namespace esker::ops
