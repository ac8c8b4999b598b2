#include "ops/erode/physical/country.h"

#include "ops/planes/hardness.h"

namespace esker::erosion::physical {
namespace {

constexpr float kLeastRain = 1e-3F;  // Ground that has no more stays as it is.

Plane read(const Surface& surface, const Grid& grid, const Window& window, const Progress& progress) {
  Progress quiet = progress;
  quiet.on_report = [&](std::string_view stage, double share) {
    if (stage != "sampling") progress.report(stage, share);
  };
  return plane_of(surface.read(grid, window, quiet).view(), shape_of(window));
}

}  // namespace

Plane Country::heights(int level, const Window& window, const Progress& progress) const {
  Plane ground = read(input, lattice.grid(level), window, progress);
  refuse_voids(view_of(ground, window));
  return ground;
}

Plane Country::guide(int level, const Window& window, const Progress& progress) const {
  constexpr int kMostLevelsDown = 3;
  constexpr float kSinking = 1.1F;  // Deviations.
  const int down = std::min(resolving_level - level, kMostLevelsDown);
  if (down <= 0) return heights(level, window, progress);

  // The deviation of the finer ground from this level's, over a few cells.
  constexpr int kBlurs = 4;
  const Window wide = window.grown({kBlurs, kBlurs});
  const Plane fine = heights(level + down, doubled(wide, down), progress);
  Plane coarse = heights(level, wide, progress);
  Plane ground = cropped(coarse, wide, window);
  for (int k = 0; k < down; ++k) coarse = doubled(coarse);
  Plane variance =
      per_cell(fine.shape(), [a = fine.data(), b = coarse.data()](Index i) { return (a[i] - b[i]) * (a[i] - b[i]); });
  for (int k = 0; k < down; ++k) variance = halved(variance);
  variance = cropped(blurred(variance, kBlurs - 1), wide, window);
  ground.shape().each_cell([z = ground.data(), spread = variance.data(), shore = sea](Index i) {
    z[i] -= lesser(kSinking * std::sqrt(spread[i]), 0.8F * positive(z[i] - shore));
  });
  return ground;
}

Plane Country::valley_floors(const Window& window, const Progress& progress) const {
  const int down = std::min(lattice.finest, 3);
  const Index half = (Index(1) << down) / 2;
  const Window fine = doubled(window, down).grown({half, half});
  const Plane ground = heights(down, fine, progress);
  Plane lowest(shape_of(window), std::numeric_limits<float>::max());
  for (Index r = 0; r < window.height << down; ++r) {
    for (Index c = 0; c < window.width << down; ++c) {
      float& least = lowest[(r >> down) * window.width + (c >> down)];
      least = lesser(least, ground[r * fine.width + c]);
    }
  }
  return lowest;
}

Conditions Country::conditions(int level, const Window& window, const Progress& progress) const {
  const Shape shape = shape_of(window);
  // A void in a field counts as 0.
  const auto field = [&](const std::optional<Surface>& surface, float usual, auto meaning) {
    if (!surface) return Plane(shape, meaning(usual));
    const Plane values = read(*surface, lattice.grid(level), window, progress);
    return per_cell(shape, [meaning, value = values.data()](Index i) { return meaning(positive(value[i])); });
  };
  Conditions result{field(hardness, 0.5F, [](float value) { return hardness_factor(value); }),
                    field(rain, 1, [](float value) { return between(value, kLeastRain, 4); })};
  if (!keep && !mask && !rain) return result;
  const auto share = [](float value) { return lesser(value, 1); };
  const Plane held = field(keep, 0, share);
  const Plane acting = field(mask, 1, share);
  result.spared = per_cell(shape, [held = held.data(), acting = acting.data(), wet = result.rain.data()](Index i) {
    return 1 - acting[i] * (1 - held[i]) * ramp(wet[i], kLeastRain, 0.3F);
  });
  result.kept = per_cell(shape, [spared = result.spared.data()](Index i) { return kept_share(spared[i]); });
  return result;
}

float Country::smallness() const {
  return surveyed ? lesser(1, lattice.cell(0) / 45)
                  : between(lesser(std::sqrt(float(wavelength) / 12000), float(wavelength) / 1500), 1e-6F, 1);
}

Plane Country::hillsides(const Patch& patch, const Conditions& conditions) const {
  return per_cell(patch.shape(), [steepness = patch.steepness.data(), rock = patch.rock.data(),
                                  hard = conditions.hardness.data(), wet = conditions.rain.data(),
                                  shortening = rough_log2(smallness())](Index i) {
    return hillside_octaves(steepness[i], rock[i]) + 0.5F * rough_log2(hard[i] / greater(wet[i], 0.3F)) + shortening;
  });
}

float Country::rock_octave(float size) const {
  const float least = between(float(wavelength) / 16, 200, 800);
  return size >= least && size < 8 * least ? (surveyed ? 0.3F : 0.6F) : 0;
}

}  // namespace esker::erosion::physical
