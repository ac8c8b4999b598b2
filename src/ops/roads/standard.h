// What a routed road must keep to, and what each metre of it costs. Costs are in metres of plain, level road.
#pragma once

#include "core/maths.h"

namespace esker::roads {

inline constexpr double kFreeboard = 1;        // Metres from water up to a road.
inline constexpr double kLongestBridge = 200;  // Metres.
inline constexpr double kWetCost = 25;         // Of a metre over water.
// The share of its deepest earthwork that a road is planned for. The rest is for detail that its survey misses.
inline constexpr double kSurveyed = 0.92;

struct Standard {
  double half_width = 0;
  double grade = 0;
  double radius = 0;   // The least, of its centre line.
  double bank = 0;     // Rise over run.
  double deepest = 0;  // Metres of cut or fill.

  // Of a metre along a hillside. The banks' volume grows without bound as the hillside nears their own slope.
  double cost_across(double slope) const {
    const double share = slope / bank;
    return 1 + 0.2 * share * share + 3 * maths::square(std::max(share - 0.8, 0.0));
  }
  // More for a metre that is cut or filled by `depth` metres. A high limit does not make earthwork much cheaper.
  double cost_at(double depth) const {
    return 9 * maths::square(depth / std::clamp(3 * half_width, deepest / 4, deepest));
  }
};

}  // namespace esker::roads
