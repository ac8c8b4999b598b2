#include "ops/erode/physical/regional.h"

namespace esker::erosion::physical {
namespace {

// Of the relief: how far rivers may lie under the lowest ground, which a level plain needs to drain.
constexpr float kUnderLowest = 0.03F;

// A running mean along rows, written turned on its side.
Plane boxed_and_turned(const Plane& plane, Cell half) {
  const Shape shape = plane.shape();
  Plane turned(Shape{shape.height, shape.width, shape.wrap});
  const auto at = [shape](Cell x) {
    return shape.wrap ? Cell(floor_mod(x, shape.width)) : std::clamp(x, 0, shape.width - 1);
  };
  for (Cell y = 0; y < shape.height; ++y) {
    const float* row = plane.data() + Index(y) * shape.width;
    double sum = 0;
    for (Cell x = -half; x < half; ++x) sum += row[at(x)];
    for (Cell x = 0; x < shape.width; ++x) {
      sum += row[at(x + half)];
      turned[Index(x) * shape.height + y] = float(sum / (2 * half + 1));
      sum -= row[at(x - half)];
    }
  }
  return turned;
}

// Smoothed noise with a mean of 0 and a deviation of 1. It is the same in any window, but for rounding.
Plane broad_grain(const Lattice& lattice, const Window& window, Purpose purpose, Cell radius) {
  const Window wide = window.grown({2 * Index(radius), 2 * Index(radius)});
  Plane noise = cropped(smoothed(lattice.draws(0, wide, purpose, radius), float(radius)), wide, window);
  noise.shape().each_cell(
      [value = noise.data(), gain = 5.2F * float(2 * radius + 1)](Index i) { value[i] = gain * (value[i] - 0.5F); });
  return noise;
}

float cells_a_wavelength(const Country& country) { return float(country.wavelength) / country.lattice.cell(0); }

// Deep where the land stands above its surroundings, and shallow in lowlands and on level plateaus.
Plane incision_of(const Country& country, const Basin& basin, const Plane& ground) {
  constexpr float kOnPlains = 0.004F;  // Of the relief.
  constexpr float kOfFreeboard = 0.7F;
  // In deviations of the ground. Under coarse cells, finer levels will add much relief of their own.
  const float coarse = ramp(rough_log2(country.lattice.cell(0)), 8, 12);
  const float depth = mixed(1.15F, 0.48F, coarse);
  const float in_lowlands = mixed(0.42F, 0.28F, coarse);  // Of what the heights add.
  const Shape shape = basin.shape;
  const Conditions& given = basin.conditions;
  const float radius = between(cells_a_wavelength(country) / 3, 4, 200);
  const auto lowest = float(range_of(ground).low);
  const Plane lifted = per_cell(shape, [z = ground.data(), lowest](Index i) { return z[i] - lowest; });
  const Plane mean = smoothed(lifted, radius);
  const Plane squares = smoothed(per_cell(shape, [z = lifted.data()](Index i) { return z[i] * z[i]; }), radius);
  const Plane rise = smoothed(steepness_of(ground), radius / 6);
  const Plane spared =
      given.spared.empty() ? Plane(shape, 0) : smoothed(plane_of(view_of(given.spared, basin.window), shape), 2);
  Plane incision(shape);
  for (Cell i = 0; i < shape.cells(); ++i) {
    const float deviation = std::sqrt(positive(squares[i] - mean[i] * mean[i])) + 1e-9F;
    const float standing = between(0.5F + (lifted[i] - mean[i]) / (3 * deviation), 0, 1.1F);
    const float sloping = lesser(rise[i] * radius / deviation, 1);
    const float usual = depth * deviation * sloping * (in_lowlands + standing * standing) + kOnPlains * country.relief;
    const float work = country.strength * std::sqrt(given.hardness[i]) * power(given.rain[i], 0.4F);
    incision[i] = std::min({usual * work * ramp(spared[i], 0.8F, 0), lifted[i] + kUnderLowest * country.relief,
                            kOfFreeboard * positive(ground[i] - basin.still[i])});
  }
  return incision;
}

// Over the summits nearby, and hardly over a level plateau.
Plane ceiling_of(const Country& country, const Plane& ground) {
  constexpr float kOverPlateaus = 0.05F;  // Of the relief.
  constexpr float kOverPeaks = 0.15F;
  const float cells = between(cells_a_wavelength(country), 16, 128);
  Plane summits = dilated(ground);
  for (int pass = 1; pass < int(cells / 8); ++pass) summits = dilated(summits);
  const Plane rise = steepness_of(ground);
  return blurred(per_cell(
      ground.shape(), [summit = summits.data(), rise = rise.data(), cells, relief = country.relief + 1e-9F](Index i) {
        return summit[i] + relief * mixed(kOverPlateaus, kOverPeaks, lesser(2.5F * rise[i] * cells / relief, 1));
      }));
}

// Blocks that have risen more or less, in incisions. They part a long slope into ranges and turn its rivers, which
// would otherwise comb it.
Plane unevenness_of(const Country& country, const Basin& basin) {
  Plane uneven(basin.shape, 0.15F);
  float gain = 0.45F;
  for (auto half = Cell(between(cells_a_wavelength(country) / 20, 1, 16)); half >= 1; half /= 2) {
    const Plane noise = broad_grain(country.lattice, basin.window, Purpose::bumps, half);
    for (Cell i = 0; i < basin.shape.cells(); ++i) uneven[i] += gain * noise[i];
    gain *= 0.8F;
  }
  return uneven;
}

}  // namespace

Plane smoothed(const Plane& plane, float radius) {
  const auto half = Cell(greater(radius, 1));
  return boxed_and_turned(boxed_and_turned(boxed_and_turned(boxed_and_turned(plane, half), half), half), half);
}

Goal goal_of(const Country& country, const Basin& basin) {
  Goal goal{per_cell(
      basin.shape, [z = basin.guide.data(), water = basin.still.data()](Index i) { return greater(z[i], water[i]); })};
  goal.incision = incision_of(country, basin, goal.mean);
  goal.ceiling = ceiling_of(country, goal.mean);
  const Plane uneven = unevenness_of(country, basin);
  const float lowest = float(range_of(goal.mean).low) - kUnderLowest * country.relief;
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    const float room = lesser(goal.incision[i], (goal.mean[i] - lowest) / 2);
    if (!basin.is_fixed(i)) goal.mean[i] += room * between(uneven[i], -1, 0.4F);
    goal.incision[i] = lesser(goal.incision[i], 0.8F * positive(goal.mean[i] - greater(basin.still[i], lowest)));
  }
  return goal;
}

Plane broad_rock(const Country& country, const Basin& basin) {
  Plane rock(basin.shape, 0);
  for (Cell half = 1; half <= 32; half *= 2) {
    const float octave = country.rock_octave(float(half) * country.lattice.cell(0));
    if (octave == 0) continue;
    const Plane grain = broad_grain(country.lattice, basin.window, Purpose::rock, half);
    for (Cell i = 0; i < basin.shape.cells(); ++i) rock[i] += octave * grain[i];
  }
  return rock;
}

}  // namespace esker::erosion::physical
