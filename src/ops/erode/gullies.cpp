#include "ops/erode/gullies.h"

#include "core/maths.h"
#include "ops/erode/ladder.h"

namespace esker::erosion {
namespace {

using maths::square;

constexpr int kWettingSteps = 4;
constexpr int kCarvingSteps = 11;
constexpr int kRestoringBlurs = 5;
// Setting out looks 7 samples; water looks 1 a step, and 1 more for its shares; carving looks 2 a step.
static_assert(7 + (kWettingSteps + 1) + 2 * kCarvingSteps + kRestoringBlurs <= kGullyHalo);

// The drop over one cell along the way down, which is small on the floor of a channel. It must look along the
// diagonals too, or a diagonal channel reads as a row of pits and is carved into stitches.
inline float descent(const float* z, Index i, Around at) {
  const auto along = [&](Cell one_way, Cell other_way) {
    return square(positive(z[i] - lesser(z[i + one_way], z[i + other_way])));
  };
  return std::sqrt((along(at.west, at.east) + along(at.north, at.south)) / 2 +
                   (along(at.north + at.west, at.south + at.east) + along(at.north + at.east, at.south + at.west)) / 4);
}

// A diagonal step is longer, so the same drop weighs a quarter.
inline float sum_around(Index i, Around at, auto term) {
  return ((term(i + at.west) + term(i + at.east)) + (term(i + at.north) + term(i + at.south))) +
         ((term(i + at.north + at.west) + term(i + at.north + at.east)) +
          (term(i + at.south + at.west) + term(i + at.south + at.east))) /
             4;
}

// Heights are in cells here, so a drop is a slope.
struct Hillsides {
  Plane heights;
  Plane dry_slope;  // Where no water gathers.
  Plane strength;
};

Hillsides set_out(const Landscape& landscape, int rung, const Window& window, const Plane& parent,
                  const Plane& hardness) {
  constexpr float kWarp = 0.8F;  // Cells, as is the next.
  constexpr double kGrain = 3.7;
  constexpr float kBumpHeight = 0.4F;  // Rises across one cell.
  constexpr float kDrySteepening = 1.25F;
  constexpr float kContrast = 0.2F;
  constexpr float kNoGullySlope = 0.1F;
  constexpr float kFullGullySlope = 0.45F;
  constexpr float kChannelShare = 0.6F;
  const Shape shape = parent.shape().doubled();
  Plane east = landscape.noise(rung, window, 8, Purpose::warp_east, rung);
  Plane south = landscape.noise(rung, window, 8, Purpose::warp_south, rung);
  const Plane bumps = landscape.noise(rung, window, kGrain, Purpose::bumps, rung);
  const Plane rock = landscape.noise(rung, window, kGrain, Purpose::rock, rung);
  const Plane own = doubled(
      per_neighbourhood(parent.shape(), [z = parent.data()](Index i, Around at) { return descent(z, i, at) / 2; }));
  const Plane nearby = blurred(own, 3);

  Hillsides sides{.dry_slope = Plane(shape), .strength = Plane(shape)};
  const Plane softness = hardness.empty() ? Plane(shape, 0.5F) : doubled(hardness);
  shape.each_cell([e = east.data(), s = south.data(), nearby = nearby.data(), strength = sides.strength.data(),
                   hard = softness.data(), vigour = landscape.strength](Index i) {
    strength[i] = ramp(nearby[i], kNoGullySlope, kFullGullySlope) * vigour / hardness_factor(hard[i]);
    const float cells = kWarp * lesser(strength[i], 1);  // Rivers and plains stay where they are.
    e[i] = between(e[i], -1, 1) * cells;
    s[i] = between(s[i], -1, 1) * cells;
  });
  if (landscape.has_sea) {
    const Plane above_sea = doubled(parent);
    shape.each_cell(
        [e = east.data(), s = south.data(), strength = sides.strength.data(), z = above_sea.data()](Index i) {
          const float dry = ramp(z[i], 1, 4);
          e[i] *= dry;
          s[i] *= dry;
          strength[i] *= dry;
        });
  }
  sides.heights = displaced(parent, east, south);
  shape.each_cell([z = sides.heights.data(), dry = sides.dry_slope.data(), strength = sides.strength.data(),
                   own = own.data(), nearby = nearby.data(), bump = bumps.data(), rock = rock.data()](Index i) {
    const float hillside = ramp(own[i], kChannelShare * nearby[i], nearby[i] + 1e-6F);  // 0 in channels.
    z[i] += kBumpHeight * own[i] * hillside * lesser(strength[i], 1.5F) * bump[i];
    dry[i] = kDrySteepening * (1 + kContrast * rock[i]) * (own[i] + hillside * positive(nearby[i] - own[i]));
  });
  return sides;
}

// Moves water one cell downhill, shared among lower neighbours by the fourth power of slope.
void pass_water_on(const Plane& heights, Plane& area, Plane& per_weight) {
  const auto weight = [z = heights.data()](Index from, Index to) {
    return square(square(between(z[from] - z[to], 1e-5F, 1e5F))) - square(square(1e-5F));
  };
  heights.shape().each_around([weight, out = per_weight.data(), area = area.data()](Index i, Around at) {
    out[i] = area[i] / (1e-18F + sum_around(i, at, [&](Index to) { return weight(i, to); }));
  });
  heights.shape().each_around([weight, out = area.data(), sent = per_weight.data()](Index i, Around at) {
    out[i] = 1 + sum_around(i, at, [&](Index from) { return weight(from, i) * sent[from]; });
  });
}

// One explicit step toward a slope that is gentler where more water runs. Pits silt up by creeping faster.
void carve(const Hillsides& sides, const Plane& heights, const Plane& area, float talus, Plane& result) {
  constexpr float kRate = 0.25F;  // Both for each square root of the area in cells.
  constexpr float kFlattening = 0.12F;
  constexpr float kRegrowth = 0.3F;  // How fast ground that is too gentle rises, against how fast steep ground falls.
  constexpr float kCreep = 0.12F;    // Shares of a 3 x 3 blur.
  constexpr float kPitCreep = 0.42F;
  heights.shape().each_around([z = heights.data(), area = area.data(), dry = sides.dry_slope.data(),
                               strength = sides.strength.data(), out = result.data(), talus](Index i, Around at) {
    const float power = std::sqrt(area[i]);
    const float pull = kRate * power * strength[i];
    const float slope = descent(z, i, at);
    const float excess = slope - lesser(greater(talus, dry[i] * 0.8F), dry[i] / (1 + kFlattening * (power - 1)));
    const float cut = (excess > 0 ? excess * power : excess * kRegrowth) * pull / ((1 + pull) * power);
    out[i] = z[i] + (slope > 0 ? kCreep : kPitCreep) * (soft(z, i, at) - z[i]) - cut;
  });
}

}  // namespace

void carve_gullies(const Landscape& landscape, int rung, const Block& block, ConstView hardness) {
  refuse_voids(block.input);
  const Window from = block.input.window;
  const Shape parent_shape{Cell(from.width), Cell(from.height)};
  const Shape shape = parent_shape.doubled();
  const Window window{2 * from.column, 2 * from.row, shape.width, shape.height};
  const auto metres = float(block.grid.coarsest_spacing());
  const auto base = float(landscape.base);
  Plane parent = plane_of(block.input, parent_shape);
  parent_shape.each_cell([z = parent.data(), base, metres](Index i) { z[i] = (z[i] - base) / metres; });
  const Hillsides sides =
      set_out(landscape, rung, window, parent, hardness.data != nullptr ? plane_of(hardness, parent_shape) : Plane());

  Plane heights = per_cell(shape, [z = sides.heights.data()](Index i) { return z[i]; });
  Plane area(shape, 1);
  Plane spare(shape);
  for (int step = 0; step < kWettingSteps + kCarvingSteps; ++step) {
    pass_water_on(heights, area, spare);
    if (step < kWettingSteps) continue;
    carve(sides, heights, area, float(landscape.talus), spare);
    std::swap(heights, spare);
  }

  // The broad part of the loss is put back, so that the result agrees with its parent.
  const Plane loss = blurred(
      per_cell(shape, [before = sides.heights.data(), z = heights.data()](Index i) { return before[i] - z[i]; }),
      kRestoringBlurs);
  const Index corner = (block.out.window.row - window.row) * shape.width + (block.out.window.column - window.column);
  block.generate([&](Index c, Index r) {
    const Index i = corner + r * shape.width + c;
    const float before = sides.heights[i];
    const float after = heights[i] + loss[i];
    // The sea bed is only enlarged, and no gully is cut below the shore.
    return base +
           metres * (landscape.has_sea ? before + ramp(before, 0, 1) * (greater(after, before / 2) - before) : after);
  });
}

}  // namespace esker::erosion
