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

}  // namespace esker::noise
