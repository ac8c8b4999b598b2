// The wind that moves sand and snow.
#pragma once

#include "core/maths.h"
#include "engine/climate.h"
#include "engine/op.h"
#include "ops/cover/shaping.h"

namespace esker::ops::cover {

inline constexpr auto kWindHelp = "The bearing that it blows from; by default the climate's, or a planet's belts";

class Wind {
 public:
  Wind() = default;
  Wind(const Setting& setting, std::optional<double> bearing) : bearing_(bearing) {
    if (bearing_ || setting.planet) return;
    const ClimateKeys climate = read_climate(setting.table("climate"));
    bearing_ = climate.wind.value_or(std::abs(climate.latitude) < 30 ? 90 : 270);
  }

  // The unit vector that it blows along, east and north, where the latitude has this sine.
  Vec2 on_parallel(double sine) const {
    const Vec2 from = maths::direction_degrees(bearing_ ? *bearing_ : belts(sine));
    return {-from.y, -from.x};
  }
  // The same at a Metric::position.
  Vec2 at(Vec3 position) const { return on_parallel(bearing_ ? 0 : position.z / length(position)); }

 private:
  // Trade winds lean toward the equator. They veer into the westerlies between 26 and 34 degrees.
  static double belts(double sine) {
    return 90 - std::copysign(30 * ramp(std::abs(sine), 0, 0.2) + 150 * ramp(std::abs(sine), 0.44, 0.56), sine);
  }

  std::optional<double> bearing_;
};

}  // namespace esker::ops::cover
