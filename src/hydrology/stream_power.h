// River erosion by implicit stream power (Braun & Willett 2013), with n = 1.
#pragma once

#include "hydrology/rough_maths.h"
#include "hydrology/routing.h"

namespace esker::hydrology {

// The implicit step  z = (target + f * z_below) / (1 + f)  as a drop to the point below: (target - z_below) * give,
// with give = 1 / (1 + f). It is kept from `least` to `most`.
struct Drop {
  float target;
  float give;
  float least;
  float most;
};

// Solves for every cell but the outlets, which keep their heights.
void solve_stream_power(const FlowGraph& graph, const Cells<Drop>& drops, Cells<float>& heights);

// The law below works without metres: heights are in reliefs, and lengths in ranges, a range being eight valleys wide.

// Enough for a float to tell which way is down.
inline constexpr float kLeastDrop = 1e-6F;

// Drainage areas are in basins: squares half a valley wide.
inline float basins_in_cell(float cell) { return 256 * cell * cell; }

inline constexpr float kConcavity = 0.6F;
inline constexpr float kTrunkBasins = 15;

// A river's slope per unit of steepness: Flint's law, but trunk rivers flatten faster, so that they cut through the
// rims of hollows.
inline float river_law(float basins) {
  return rough_exp2(-kConcavity * rough_log2(basins)) / (1 + basins * (1 / kTrunkBasins));
}

// What decides the slope at which each cell rests.
struct Forcing {
  const Cells<float>& steepness;  // About the slope of a river that drains one basin.
  const Cells<float>& hardness;   // A factor on every slope.
  const Cells<float>& rain;       // Empty for even rain.
  const Outlets& outlets;
  float cell;  // The topology's unit of length, in ranges.
};

// Keeps its buffers from step to step. The topology must outlive it.
template <Topology T>
class StreamPower {
 public:
  StreamPower(const T& topology, float strength, float talus)
      : topology_(topology),
        strength_(strength),
        talus_(talus),
        graph_(topology.rows()),
        power_(topology.cells()),
        drops_(topology.cells()) {}

  // Routes the water over `heights`, then pulls each cell of `lifted` toward the slope at which it would rest, and
  // makes that the new heights. Outlets take their lifted height. No hollow can form.
  void step(Cells<float>& heights, const Cells<float>& lifted, const Forcing& forcing, const Routing& routing);

  const FlowGraph& graph() const { return graph_; }

 private:
  const T& topology_;
  float strength_;
  float talus_;
  FlowGraph graph_;
  Cells<float> power_;
  Cells<Drop> drops_;
};

// Uplift is written as a resting slope:  slope = (lifted slope + pull * resting slope) / (1 + pull).
template <Topology T>
void StreamPower<T>::step(Cells<float>& heights, const Cells<float>& lifted, const Forcing& forcing,
                          const Routing& routing) {
  // For one basin, in the steepest country. Hillsides that all stood at the talus angle would be plain faces.
  const float hill_slope = lesser(3.6F, talus_ / 2.4F);
  route(topology_, heights, forcing.outlets, forcing.rain, routing, graph_);
  each_cell(topology_.cells(),
            [power = power_.data(), area = graph_.area.data()](Index i) { power[i] = std::sqrt(area[i]); });

  topology_.each_around([power = power_.data(), distance = graph_.distance.data(), steepness = forcing.steepness.data(),
                         hardness = forcing.hardness.data(), from = lifted.data(), z = heights.data(),
                         drops = drops_.data(), cell = forcing.cell, rate = 0.31F * strength_, talus = talus_,
                         hill_slope](Index i, auto at) {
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
    z[i] = from[i];
  });
  solve_stream_power(graph_, drops_, heights);
}

}  // namespace esker::hydrology
