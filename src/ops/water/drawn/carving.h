// A design at each sample of a block, as sharply as its grid allows.
#pragma once

#include "ops/ground/grain.h"
#include "ops/water/drawn/design.h"

namespace esker::drawn {

struct Noises {
  explicit Noises(const Setting& setting);

  ops::Grain broad;
  ops::Grain fine;
};

// Writes one of DrawnWater's outputs.
void carve(const Design& design, const Noises& noises, const Block& block);
// For the hook of that name.
void bound_error(const Design& design, const Block& block);
// Writes 1 on the rivers and lakes of one sketch.
void cover(const Design& design, std::size_t sketch, const Block& block);
// Adds the beds of the feeders that drain `least_area` square kilometres or more to a block of `rivers`, which holds
// the ground or the depth of water.
void carve_feeders(const Design& design, double least_area, const Block& block);

}  // namespace esker::drawn
