// Measures noise at fixed probes, for what has no closed form: its extremes, and the mean of octaves left out.
#pragma once

#include <vector>

#include "ops/noise/plan.h"

namespace esker::noise {

// The lowest and highest of a plan's heights over 32 x 32 cells of `cell` metres, north-east of the origin.
Range extremes(const Plan& plan, Vec2 cell);

// The curve that spreads a cellular pattern's distances from -1 to 1 about a mean of zero.
CellCurve fit_cell_curve(Pattern pattern);

// A tail for each octave, and an empty one after the last.
std::vector<Tail> mean_tails(const Pattern& pattern, std::span<const double> amplitudes);

// Whether weights are held between 0 and 1.
inline bool is_gated(Type type) { return type == Type::hybrid || type == Type::ridged; }

// What a sum gains or loses when one more octave takes the place of its mean.
struct Swing {
  struct Spread {
    double most = 0;
    double deviation = 0;
  };
  Spread whole;         // The greatest for any weight up to 1.
  Spread per_weight;    // The greatest ratio to the weight.
  double steepest = 0;  // Its greatest change with the basis, per weight.
};

struct Detail {
  Range basis;  // What the basis keeps within.
  std::vector<Swing> swings;
};

Detail measure_detail(const Pattern& pattern, std::span<const double> amplitudes, std::span<const Tail> tails);

}  // namespace esker::noise
