// Round numbers, and their labels.
#pragma once

#include <string>
#include <vector>

#include "core/geometry.h"

namespace esker {

// The largest of 1, 2 or 5 times a power of ten that is no more than `value`, which is positive.
double round_down(double value);
// The smallest that is no less.
double round_up(double value);

struct Tick {
  double value = 0;
  std::string label;
};

// The multiples within `range` of the smallest round step that divides it into at most `most_steps`.
std::vector<Tick> round_ticks(Range range, int most_steps);

// `value` with the decimals that tell multiples of `step` apart, and a true minus sign.
std::string number_label(double value, double step);

// A round length, in the unit that suits it: "50 cm", "2 km".
std::string length_label(double metres);

}  // namespace esker
