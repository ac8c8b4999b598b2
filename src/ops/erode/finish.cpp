#include "ops/erode/finish.h"

#include "core/maths.h"

namespace esker::erosion {
namespace {

// Large gentle rivers raise their beds, and that level spreads upstream over the feet of the hills.
Plane sediment_depth(const Landscape& landscape, int rung, const Land& land, const Drainage& drainage) {
  constexpr float kFullDepth = 0.033F;  // Reliefs.
  constexpr float kMostOfValley = 0.8F;
  constexpr float kSteepestFan = 0.4F;
  const Plane rim = low_pass(land.heights, rung);
  Plane depth = per_cell(rim.shape(), [area = drainage.area.data(), steepness = land.steepness.data(), rim = rim.data(),
                                       z = land.heights.data(), per_cell = basins_in_cell(land.cell),
                                       full = kFullDepth * landscape.sediment](Index i) {
    const float basins = greater(area[i], 1) * per_cell;
    const float supply = full * std::sqrt(ramp(basins, 0.1F, kTrunkBasins));
    const float settling = ramp(steepness[i] * river_law(basins), 4, 1);
    // Twice its own height at most, so that a river still meets the sea at sea level.
    return settling * lesser(lesser(supply, kMostOfValley * positive(rim[i] - z[i])), positive(z[i]) * 2);
  });
  drainage.upstream([&](Cell i) {
    const float drop = land.heights[i] - drainage.below(land.heights, i);
    const float fan_drop = lesser(drop / 2, kSteepestFan * drainage.distance[i] * land.cell);  // Gentler than its bed.
    depth[i] = greater(depth[i], drainage.below(depth, i) - drop + fan_drop);
  });
  return depth;
}

// 1 on plains and buried valley floors, 0 on hillsides.
Plane flatness_of(int rung, const Land& land, const Plane& sediment) {
  constexpr float kHillsideSlope = 1.2F;
  constexpr float kPlainSlope = 0.5F;
  constexpr float kBuried = 0.004F;  // Reliefs.
  const Plane rise = low_pass(steepness_of(land.heights), rung - 2);
  return blurred(per_cell(rise.shape(), [rise = rise.data(), depth = sediment.data(), cell = land.cell](Index i) {
    return greater(ramp(rise[i], kHillsideSlope * cell, kPlainSlope * cell), ramp(depth[i], 0, kBuried));
  }));
}

// Averages flat ground with other flat ground only, so that facets vanish and hills do not leak into the plain.
void smooth_plains(int rung, const Plane& flatness, Plane& heights) {
  const Shape shape = heights.shape();
  for (int halvings = rung; halvings > rung - 4; --halvings) {
    const Plane weight = low_pass(flatness, halvings);
    const Plane sum = low_pass(
        per_cell(shape, [flat = flatness.data(), z = heights.data()](Index i) { return flat[i] * z[i]; }), halvings);
    shape.each_cell([z = heights.data(), flat = flatness.data(), sum = sum.data(), weight = weight.data()](Index i) {
      z[i] += flat[i] * (sum[i] - weight[i] * z[i]);
    });
  }
}

// Cuts the rivers back into the plains.
void cut_beds(const Landscape& landscape, const Land& land, const Drainage& drainage, const Plane& flatness,
              Plane& heights) {
  constexpr float kBedSection = 1.2e-5F;  // Reliefs times ranges.
  const Shape shape = heights.shape();
  const Plane bed = blurred(
      per_cell(shape,
               [area = drainage.area.data(), run = drainage.distance.data(), per_cell = basins_in_cell(land.cell)](
                   Index i) { return std::sqrt(ramp(area[i] * per_cell, 0.05F, kTrunkBasins)) * run[i]; }),
      2);
  shape.each_cell([z = heights.data(), flat = flatness.data(), bed = bed.data(),
                   depth = kBedSection * lesser(landscape.strength, 1) / greater(land.cell, 0x1p-11F)](Index i) {
    z[i] -= flat[i] * bed[i] * depth;
  });
}

// Carving valleys while keeping the mean height pushes the summits above the input's, so they are pressed down.
void trim_summits(const Land& land, Plane& heights) {
  const float high = std::ranges::max(heights.values());
  const float excess = lesser(positive(high - std::ranges::max(land.input.values())), high / 4);
  if (excess <= 0) return;
  heights.shape().each_cell([z = heights.data(), high, excess](Index i) {
    const float share = positive(z[i]) / high;
    z[i] -= excess * share * share * share;
  });
}

// The sea bed is the input's. Land near the shore rises no faster than a multiple of the input, which keeps the
// coastline between the samples.
void restore_sea(const Land& land, Plane& heights) {
  heights.shape().each_cell([z = heights.data(), input = land.input.data()](Index i) {
    z[i] = input[i] > 0 ? between(z[i], lesser(input[i], 0.002F) / 4, 3 * input[i]) : input[i];
  });
}

// A closed basin too deep for its sediment to fill keeps a hollow in its plain.
void sink_lakes(const Landscape& landscape, int rung, const Land& land, const Plane& flatness, Plane& heights) {
  constexpr float kFilled = 0.09F;  // Reliefs, at a `sediment` of 1.
  const Plane room = low_pass(flatness, rung - 1);
  const Plane floor = low_pass(land.input, rung - 3);
  heights.shape().each_cell([z = heights.data(), room = room.data(), flat = flatness.data(), floor = floor.data(),
                             filled = kFilled * landscape.sediment](Index i) {
    z[i] -= 0.5F * flat[i] * ramp(room[i], 0.85F, 1) * positive(z[i] - positive(floor[i]) - filled);
  });
}

}  // namespace

Finished finish(const Landscape& landscape, int rung, const Land& land) {
  constexpr double kBendWavelength = 0.018;  // Ranges, as are the next two.
  constexpr float kHillBend = 0.0027F;
  constexpr float kPlainBend = 0.0062F;
  const Shape shape = land.heights.shape();
  Drainage drainage(shape);
  drainage.route(land.heights, land.outlets, land.rain, {.key = std::uint32_t(landscape.seed)});
  const Plane sediment = sediment_depth(landscape, rung, land, drainage);
  const Plane flatness = flatness_of(rung, land, sediment);
  Plane heights =
      per_cell(shape, [z = land.heights.data(), depth = sediment.data()](Index i) { return z[i] + depth[i]; });
  smooth_plains(rung, flatness, heights);
  cut_beds(landscape, land, drainage, flatness, heights);

  // Valleys bend a little, and rivers on open plains a lot.
  const Plane room = low_pass(flatness, rung);
  Plane east = landscape.noise(rung, kBendWavelength / land.cell, Purpose::bend_east, 0);
  Plane south = landscape.noise(rung, kBendWavelength / land.cell, Purpose::bend_south, 0);
  shape.each_cell([e = east.data(), s = south.data(), room = room.data(),
                   scale = lesser(landscape.strength, 1) / land.cell](Index i) {
    const float cells = lesser(maths::lerp(kHillBend, kPlainBend, room[i] * room[i]) * scale, 48);
    e[i] *= cells;
    s[i] *= cells;
  });
  Finished result{displaced(heights, east, south), displaced(sediment, east, south)};
  trim_summits(land, result.heights);
  if (landscape.has_sea) restore_sea(land, result.heights);
  fill_hollows(result.heights, land.outlets, kLeastDrop);  // Breaching would leave slots, which look stitched.
  sink_lakes(landscape, rung, land, flatness, result.heights);
  return result;
}

}  // namespace esker::erosion
