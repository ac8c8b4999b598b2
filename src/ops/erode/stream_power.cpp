#include "ops/erode/stream_power.h"

#include "ops/erode/landscape.h"

namespace esker::erosion {

StreamPower::StreamPower(Shape shape, float strength, float talus)
    : strength_(strength), talus_(talus), drainage_(shape), power_(shape), drops_(shape) {}

// Implicit stream power (Braun & Willett 2013), with uplift written as a resting slope:
//   slope = (lifted slope + pull * resting slope) / (1 + pull).
// Receivers come first in the sweep, so one pass solves the system.
void StreamPower::step(Land& land, const Plane& lifted, const Routing& routing) {
  // For one basin, in the steepest country. Hillsides that all stood at the talus angle would be plain faces.
  const float hill_slope = lesser(3.6F, talus_ / 2.4F);
  const Shape shape = lifted.shape();
  drainage_.route(land.heights, land.outlets, land.rain, routing);
  shape.each_cell([power = power_.data(), area = drainage_.area.data()](Index i) { power[i] = std::sqrt(area[i]); });

  shape.each_around([power = power_.data(), distance = drainage_.distance.data(), steepness = land.steepness.data(),
                     hardness = land.hardness.data(), from = lifted.data(), heights = land.heights.data(),
                     drops = drops_.data(), cell = land.cell, rate = 0.31F * strength_, talus = talus_,
                     hill_slope](Index i, Around at) {
    constexpr float kRateExponent = 0.35F;
    constexpr float kHillConcavity = 0.14F;
    constexpr float kHalfHillSteepness = 0.53F;  // Where hillsides have half their full slope.
    constexpr float kGentlestSteepness = 0.21F;

    // A stream shares its power with its banks, or it would cut a slot one cell wide.
    const float shared = (power[i] + soft(power, i, at)) / 2;
    const float area = greater(shared * shared, 1e-3F);
    const float basins = area * basins_in_cell(cell);
    const float law = river_law(basins);
    const float river = steepness[i] * law;
    const float hill = hill_slope * rough_exp2(-kHillConcavity * rough_log2(basins)) * steepness[i] /
                       (steepness[i] + kHalfHillSteepness);
    const float resting = hardness[i] * lesser(talus, river * hill / std::sqrt(river * river + hill * hill));
    const float pull = rate * rough_exp2(kRateExponent * rough_log2(area)) / distance[i];
    const float run = distance[i] * cell;
    drops[i].target = from[i] + pull * resting * run;
    drops[i].give = 1 / (1 + pull);
    drops[i].least = greater(kLeastDrop, run * lesser(steepness[i], kGentlestSteepness) * lesser(1, law / 2));
    drops[i].most = run * hardness[i] * talus;
    heights[i] = from[i];
  });

  const auto settle = [this, z = land.heights.data(), drops = drops_.data()](Cell i) {
    const float below = drainage_.below(z, i);
    z[i] = below + greater(drops[i].least, lesser((drops[i].target - below) * drops[i].give, drops[i].most));
  };
  drainage_.upstream(settle, land.heights.data(), drops_.data());
}

}  // namespace esker::erosion
