#include "ops/erode/physical/regional.h"

namespace esker::erosion::physical {
namespace {

// Of the relief: how far rivers may lie under the lowest ground, which a level plain needs to drain.
constexpr float kUnderLowest = 0.03F;

float cells_a_wavelength(const Country& country) { return float(country.wavelength) / country.lattice.cell(0); }

// How far a survey's ground lies from its mean over a few cells. Its feather is smooth, and shows none of that.
Plane roughness_of_survey(const Basin& basin, const Plane& ground) {
  const Plane mean = basin.mesh.smoothed(ground, 8);
  return carried_out(basin, per_cell(basin.shape, [&](Index i) { return std::abs(ground[i] - mean[i]); }));
}

// Deep where the land stands above its surroundings, and shallow in lowlands and on level plateaus.
Plane incision_of(const Country& country, const Basin& basin, const Plane& ground) {
  constexpr float kOnPlains = 0.004F;  // Of the relief.
  constexpr float kOfFreeboard = 0.7F;
  constexpr float kOfRoughness = 2.5F;
  // In deviations of the ground. Under coarse cells, finer levels will add much relief of their own.
  const float coarse = ramp(rough_log2(country.lattice.cell(0)), 8, 12);
  const float depth = mixed(1.15F, 0.48F, coarse);
  const float in_lowlands = mixed(0.42F, 0.28F, coarse);  // Of what the heights add.
  const Mesh& mesh = basin.mesh;
  const Shape shape = basin.shape;
  const Conditions& given = basin.conditions;
  const float radius = between(cells_a_wavelength(country) / 3, 4, 200);
  const auto lowest = float(range_of(ground).low);
  const Plane lifted = per_cell(shape, [z = ground.data(), lowest](Index i) { return z[i] - lowest; });
  const Plane mean = mesh.smoothed(lifted, radius);
  const Plane squares = mesh.smoothed(per_cell(shape, [z = lifted.data()](Index i) { return z[i] * z[i]; }), radius);
  const Plane rise = mesh.smoothed(mesh.steepness_of(ground), radius / 6);
  const Plane spared = given.spared.empty() ? Plane(shape, 0) : mesh.smoothed(given.spared, 2);
  const Plane rough = country.extends ? roughness_of_survey(basin, ground) : Plane();
  Plane incision(shape);
  for (Cell i = 0; i < shape.cells(); ++i) {
    const float deviation = std::sqrt(positive(squares[i] - mean[i] * mean[i])) + 1e-9F;
    const float standing = between(0.5F + (lifted[i] - mean[i]) / (3 * deviation), 0, 1.1F);
    const float sloping = lesser(rise[i] * radius / deviation, 1);
    const float usual = depth * deviation * sloping * (in_lowlands + standing * standing) + kOnPlains * country.relief;
    const float work = country.strength * std::sqrt(given.hardness[i]) * power(given.rain[i], 0.4F);
    const float wanted = rough.empty() ? usual : mixed(usual, kOfRoughness * rough[i], given.likeness[i]);
    incision[i] = std::min({wanted * work * ramp(spared[i], 0.8F, 0), lifted[i] + kUnderLowest * country.relief,
                            kOfFreeboard * positive(ground[i] - basin.still[i])});
    if (!given.pinned.empty()) incision[i] *= 1 - given.pinned[i];
  }
  return incision;
}

// Over the summits nearby, and hardly over a level plateau.
Plane ceiling_of(const Country& country, const Mesh& mesh, const Plane& ground) {
  constexpr float kOverPlateaus = 0.05F;  // Of the relief.
  constexpr float kOverPeaks = 0.15F;
  const float cells = between(cells_a_wavelength(country), 16, 128);
  const auto passes = int(cells / 8);
  const Plane summits = mesh.filtered(ground, passes, [passes](const Plane& part) {
    Plane highest = dilated(part);
    for (int pass = 1; pass < passes; ++pass) highest = dilated(highest);
    return highest;
  });
  const Plane rise = mesh.steepness_of(ground);
  return mesh.blurred(per_cell(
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
    const Plane noise = basin.mesh.broad_grain(Purpose::bumps, half);
    for (Cell i = 0; i < basin.shape.cells(); ++i) uneven[i] += gain * noise[i];
    gain *= 0.8F;
  }
  return uneven;
}

}  // namespace

Plane carried_out(const Basin& basin, const Plane& values) {
  const auto spread = [&](const Plane& plane) {
    const Plane near = basin.mesh.smoothed(plane, 6);
    const Plane far = basin.mesh.smoothed(plane, 60);
    return per_cell(basin.shape, [&](Index i) { return positive(near[i]) + 0.2F * positive(far[i]); });
  };
  const Plane& kept = basin.conditions.kept;
  const Plane sum = spread(per_cell(basin.shape, [&](Index i) { return kept[i] * values[i]; }));
  const Plane weight = spread(kept);
  return per_cell(basin.shape, [&](Index i) { return sum[i] / (weight[i] + 1e-4F); });
}

Goal goal_of(const Country& country, const Basin& basin) {
  Goal goal{per_cell(
      basin.shape, [z = basin.guide.data(), water = basin.still.data()](Index i) { return greater(z[i], water[i]); })};
  goal.incision = incision_of(country, basin, goal.mean);
  goal.ceiling = ceiling_of(country, basin.mesh, goal.mean);
  const Plane uneven = unevenness_of(country, basin);
  const float lowest = float(range_of(goal.mean).low) - kUnderLowest * country.relief;
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    const float room = lesser(goal.incision[i], (goal.mean[i] - lowest) / 2);
    // Drawn water starts in a trench, so that the land round it drains there.
    const float trunk = basin.conditions.trunks.empty() ? 0 : basin.conditions.trunks[i];
    const float shift = room * between(uneven[i], -1, 0.4F);
    if (!basin.is_fixed(i)) goal.mean[i] += trunk > 0 ? mixed(shift, -goal.incision[i], trunk) : shift;
    goal.incision[i] *= 1 - 0.8F * trunk;
    goal.incision[i] = lesser(goal.incision[i], 0.8F * positive(goal.mean[i] - greater(basin.still[i], lowest)));
  }
  return goal;
}

Plane broad_rock(const Country& country, const Basin& basin) {
  Plane rock(basin.shape, 0);
  for (Cell half = 1; half <= 32; half *= 2) {
    const float octave = country.rock_octave(float(half) * country.lattice.cell(0));
    if (octave == 0) continue;
    const Plane grain = basin.mesh.broad_grain(Purpose::rock, half);
    for (Cell i = 0; i < basin.shape.cells(); ++i) rock[i] += octave * grain[i];
  }
  return rock;
}

}  // namespace esker::erosion::physical
