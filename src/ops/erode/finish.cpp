#include "ops/erode/finish.h"

#include <optional>

#include "core/maths.h"

namespace esker::erosion {
namespace {

// Large gentle rivers raise their beds, and that level spreads upstream over the feet of the hills.
Plane sediment_depth(const Landscape& landscape, int level, const Land& land, const FlowGraph& drainage) {
  constexpr float kFullDepth = 0.029F;  // Reliefs.
  constexpr float kMostOfValley = 0.8F;
  constexpr float kSteepestFan = 0.4F;
  const Plane rim = low_pass(land.heights, level);
  Plane depth = per_cell(rim.shape(), [area = drainage.area.data(), steepness = land.steepness.data(), rim = rim.data(),
                                       z = land.heights.data(), per_cell = basins_in_cell(land.cell),
                                       full = kFullDepth * landscape.sediment](Index i) {
    const float basins = greater(area[i], 1) * per_cell;
    const float supply = full * std::sqrt(ramp(basins, 0.1F, kTrunkBasins));
    const float settling = ramp(steepness[i] * river_law(basins), 4, 1);
    // Twice its own height at most, so that a river still meets the sea at sea level.
    return settling * lesser(lesser(supply, kMostOfValley * positive(rim[i] - z[i])), positive(z[i]) * 2);
  });
  const auto spread = [&](Cell i) {
    const float drop = land.heights[i] - drainage.below(land.heights.data(), i);
    const float fan_drop = lesser(drop / 2, kSteepestFan * drainage.distance[i] * land.cell);  // Gentler than its bed.
    depth[i] = greater(depth[i], drainage.below(depth.data(), i) - drop + fan_drop);
  };
  drainage.upstream(spread, land.heights.data(), depth.data(), drainage.distance.data());
  return depth;
}

// 1 on plains and buried valley floors, 0 on hillsides.
Plane flatness_of(int level, const Land& land, const Plane& sediment) {
  constexpr float kHillsideSlope = 1.2F;
  constexpr float kPlainSlope = 0.5F;
  constexpr float kBuried = 0.004F;  // Reliefs.
  const Plane rise = low_pass(steepness_of(land.heights), level - 2);
  return blurred(per_cell(rise.shape(), [rise = rise.data(), depth = sediment.data(), cell = land.cell](Index i) {
    return greater(ramp(rise[i], kHillsideSlope * cell, kPlainSlope * cell), ramp(depth[i], 0, kBuried));
  }));
}

// Averages flat ground with other flat ground only, so that facets vanish and hills do not leak into the plain.
void smooth_plains(int level, const Plane& flatness, Plane& heights) {
  const Shape shape = heights.shape();
  for (int halvings = level; halvings > level - 4; --halvings) {
    const Plane weight = low_pass(flatness, halvings);
    const Plane sum = low_pass(
        per_cell(shape, [flat = flatness.data(), z = heights.data()](Index i) { return flat[i] * z[i]; }), halvings);
    shape.each_cell([z = heights.data(), flat = flatness.data(), sum = sum.data(), weight = weight.data()](Index i) {
      z[i] += flat[i] * (sum[i] - weight[i] * z[i]);
    });
  }
}

// Cuts the rivers back into the plains, and lets open ground swell a little between them. Lake beds stay smooth.
void shape_plains(const Landscape& landscape, int level, const Land& land, const FlowGraph& drainage,
                  const Plane& flatness, const Plane& room, const Plane& lakes, Plane& heights) {
  constexpr float kBedSection = 1.2e-5F;  // Reliefs times ranges.
  constexpr float kSwell = 0.006F;        // Reliefs.
  const Shape shape = heights.shape();
  const Plane bed = blurred(
      per_cell(shape,
               [area = drainage.area.data(), run = drainage.distance.data(), per_cell = basins_in_cell(land.cell)](
                   Index i) { return std::sqrt(ramp(area[i] * per_cell, 0.05F, kTrunkBasins)) * run[i]; }),
      2);
  const Plane near_river = low_pass(bed, level - 2);
  const Plane mounds = landscape.noise(level, 0.012 / land.cell, Purpose::mounds, 0);
  const float vigour = lesser(landscape.strength, 1);
  shape.each_cell([z = heights.data(), flat = flatness.data(), bed = bed.data(), near = near_river.data(),
                   mound = mounds.data(), room = room.data(), lake = lakes.data(), vigour,
                   depth = kBedSection / greater(land.cell, 0x1p-11F), crowding = 0.15F / land.cell](Index i) {
    const float swell = kSwell * room[i] * room[i] * (1 + 0.4F * mound[i]) / (1 + crowding * near[i]);
    z[i] += vigour * flat[i] * ramp(lake[i], 0.002F, 0) * (swell - bed[i] * depth);
  });
}

// Carving valleys while keeping the mean height pushes the summits above the input's, so they are pressed down.
// Nor may a river bed dip below the input's lowest ground.
void trim(const Land& land, Plane& heights) {
  const Range given = range_of(land.input);
  const auto high = float(std::max(range_of(heights).high, 1e-9));
  const float excess = lesser(positive(high - float(given.high)), high / 4);
  heights.shape().each_cell([z = heights.data(), high, excess, low = float(given.low)](Index i) {
    const float share = positive(z[i]) / high;
    z[i] = greater(z[i] - excess * share * share * share, low);
  });
}

// The sea bed is the input's. Land near the shore rises no faster than a multiple of the input, which keeps the
// coastline between the samples.
void restore_sea(const Landscape& landscape, const Land& land, Plane& heights) {
  heights.shape().each_cell(
      [z = heights.data(), input = land.input.data(), wet = landscape.sea_is_dry ? 0.0F : 1.0F](Index i) {
        z[i] = input[i] > 0 ? between(z[i], lesser(input[i], 0.002F) / 4, 3 * input[i]) : wet * input[i];
      });
}

// A closed basin too deep for its sediment to fill keeps a hollow, which reaches to the feet of the hills.
Plane lake_depth(const Landscape& landscape, int level, const Land& land, const Plane& flatness, const Plane& heights) {
  constexpr float kFilled = 0.09F;  // Reliefs, at a `sediment` of 1.
  constexpr float kDeepest = 0.025F;
  const Shape shape = heights.shape();
  const Plane unfilled =
      low_pass(per_cell(shape, [z = heights.data(), input = land.input.data(), flat = flatness.data(),
                                filled = kFilled * landscape.sediment](
                                   Index i) { return flat[i] * positive(z[i] - positive(input[i]) - filled); }),
               level + 1);
  const Plane open = low_pass(flatness, level - 1);
  return per_cell(shape, [lack = unfilled.data(), open = open.data(), flat = flatness.data()](Index i) {
    const auto eased = [](float t) { return t * t * (3 - 2 * t); };
    return kDeepest * flat[i] * eased(ramp(open[i], 0.5F, 1)) * eased(ramp(lack[i], 0.003F, 0.06F));
  });
}

}  // namespace

Finished finish(const Landscape& landscape, int level, const Land& land) {
  constexpr double kBendWavelength = 0.018;  // Ranges, as are the next two.
  constexpr float kHillBend = 0.0033F;
  constexpr float kPlainBend = 0.0062F;
  const Shape shape = land.heights.shape();
  std::optional<FlowGraph> drainage(shape.rows());
  route(shape, land.heights, land.outlets, land.rain, {.key = std::uint32_t(landscape.seed)}, *drainage);
  const Plane sediment = sediment_depth(landscape, level, land, *drainage);
  const Plane flatness = flatness_of(level, land, sediment);
  Plane heights =
      per_cell(shape, [z = land.heights.data(), depth = sediment.data()](Index i) { return z[i] + depth[i]; });
  smooth_plains(level, flatness, heights);
  const Plane room = low_pass(flatness, level);
  const Plane lakes = lake_depth(landscape, level, land, flatness, heights);
  shape_plains(landscape, level, land, *drainage, flatness, room, lakes, heights);
  drainage.reset();

  // Valleys bend a little, and rivers on open plains a lot.
  Plane east = landscape.noise(level, kBendWavelength / land.cell, Purpose::bend_east, 0);
  Plane south = landscape.noise(level, kBendWavelength / land.cell, Purpose::bend_south, 0);
  shape.each_cell([e = east.data(), s = south.data(), room = room.data(),
                   scale = lesser(landscape.strength, 1) / land.cell](Index i) {
    const float cells = lesser(maths::lerp(kHillBend, kPlainBend, room[i] * room[i]) * scale, 48);
    e[i] *= cells;
    s[i] *= cells;
  });
  Finished result{displaced(heights, east, south), displaced(sediment, east, south)};
  trim(land, result.heights);
  if (landscape.has_sea) restore_sea(landscape, land, result.heights);
  fill_hollows(shape, result.heights, land.outlets, kLeastDrop);  // Breaching would leave slots, which look stitched.
  const Plane hollows = displaced(lakes, east, south);
  shape.each_cell([z = result.heights.data(), depth = hollows.data(), sea = landscape.has_sea](Index i) {
    z[i] -= sea ? between(depth[i], 0, positive(z[i]) * 0.9F) : positive(depth[i]);  // A lake is no inland sea.
  });
  return result;
}

}  // namespace esker::erosion
