// Cuts off peaks and fills hollows.
#include <fmt/format.h>

#include "engine/op_type.h"

namespace esker::ops {
namespace {

struct Clamp {
  std::optional<double> min;
  std::optional<double> max;

  static constexpr auto name = "clamp";
  static constexpr auto summary = "Levels the ground below one height and above another";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare};

  static void describe(Parameters<Clamp>& p) {
    p.level("min", &Clamp::min, "Lower ground is raised to this; with neither key, 25%");
    p.level("max", &Clamp::max, "Higher ground is cut down to this; with neither key, 75%");
  }

  void prepare(const Setting& setting) {
    if (min && max && *min > *max) {
      setting.fail("min", fmt::format("\"min\", {:g} m, is above \"max\", {:g} m", *min, *max), "swap them");
    }
    if (min || max) return;
    if (const Range relief = setting.relief(); !relief.empty()) {
      min = relief.low + relief.span() / 4;
      max = relief.high - relief.span() / 4;
    }
  }

  void apply(const Block& block) const {
    constexpr double kOpen = std::numeric_limits<double>::infinity();
    block.transform([low = float(min.value_or(-kOpen)), high = float(max.value_or(kOpen))](float height) {
      return std::clamp(height, low, high);
    });
  }
};

}  // namespace

OpType clamp() { return op_type<Clamp>(); }

}  // namespace esker::ops
