#include "ops/erode/physical/country.h"

#include "engine/node.h"
#include "ops/ground/bedding.h"
#include "ops/planes/hardness.h"

namespace esker::erosion::physical {
namespace {

constexpr float kLeastRain = 1e-3F;  // Ground that has no more stays as it is.

}  // namespace

Plane Country::heights(int level, const Window& window, const Progress& progress) const {
  Plane ground = read(input, lattice, globe, level, window, progress);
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

// Turc's (1954) balance: the warmer the air, the more of the rain it takes back.
Weather Country::weather(const Mesh& mesh, const Progress& progress) const {
  constexpr float kUsualRunoff = 350;  // Millimetres a year, as is the next.
  constexpr float kSeepage = 20;       // Lost on the way, so that no desert feeds a river.
  if (!climate) return {};
  const auto whole = [&](const Surface& surface) {
    return mesh.collect([&](const Window& window) { return read(surface, lattice, globe, 0, window, progress); });
  };
  Weather result{whole(climate->rainfall), whole(climate->temperature)};
  mesh.shape().each_cell([runoff = result.runoff.data(), drying = result.drying.data()](Index i) {
    const float fallen = positive(runoff[i]);
    const float degrees = between(drying[i], -100, 100);
    const float thirst = greater(300 + degrees * (25 + 0.05F * degrees * degrees), 100);
    const float left = fallen * (1 - thirst / norm(thirst, fallen)) - kSeepage;
    const float thawed = ramp(degrees, -18, -10);
    runoff[i] = thawed * between(left / kUsualRunoff, 0, 4);
    drying[i] = positive(thirst - fallen) / kUsualRunoff;
  });
  return result;
}

Plane Country::bed_hardness(float cell, const Plane& heights, const Plane& datum) const {
  constexpr float kContrast = 1.6F;  // A cap's share of each slope is small, so it must stand well out.
  return per_cell(heights.shape(), [z = heights.data(), datum = datum.data(),
                                    beds = hardness->node()->bedding->orders()[0].hardness.blurred(0.3 * cell)](
                                       Index i) { return rough_exp2(kContrast * (2 * beds(z[i] - datum[i]) - 1)); });
}

Conditions Country::conditions(int level, const Patch& patch, const Progress& progress) const {
  const auto part = [&](const Surface& surface) {
    return read(surface, lattice, globe, level, patch.window, progress);
  };
  const ops::Bedding* beds = hardness ? hardness->node()->bedding.get() : nullptr;
  return conditions(patch.shape(), part, patch.runoff,
                    beds != nullptr ? bed_hardness(lattice.cell(level), patch.height, part(beds->datum())) : Plane());
}

Conditions Country::conditions(const Mesh& mesh, const Plane& runoff, const Progress& progress) const {
  const auto whole = [&](const Surface& surface) {
    return mesh.collect([&](const Window& window) { return read(surface, lattice, globe, 0, window, progress); });
  };
  Conditions result = conditions(mesh.shape(), whole, runoff);
  if (trunks) result.trunks = whole(*trunks);
  if (pinned) result.pinned = whole(*pinned);
  return result;
}

Conditions Country::conditions(Shape shape, const std::function<Plane(const Surface&)>& read, const Plane& runoff,
                               Plane own_hardness) const {
  // A void in a field counts as 0.
  const auto field = [&](const std::optional<Surface>& surface, float usual, auto meaning) {
    if (!surface) return Plane(shape, meaning(usual));
    const Plane values = read(*surface);
    return per_cell(shape, [meaning, value = values.data()](Index i) { return meaning(positive(value[i])); });
  };
  Conditions result{own_hardness.empty() ? field(hardness, 0.5F, [](float value) { return hardness_factor(value); })
                                         : std::move(own_hardness),
                    field(rain, 1, [](float value) { return between(value, kLeastRain, 4); })};
  // Even a desert has its floods.
  if (climate)
    result.rain = per_cell(shape, [wet = runoff.data()](Index i) { return 0.4F + 0.6F * std::sqrt(wet[i]); });
  if (!keep && !mask && !rain) return result;
  const auto share = [](float value) { return lesser(value, 1); };
  // A survey's feather is eroded in full, or it would be a smooth frame round it.
  const Plane held = field(keep, 0, [this](float value) { return extends ? kept_share(value) : lesser(value, 1); });
  if (extends) result.likeness = field(keep, 0, share);
  const Plane acting = field(mask, 1, share);
  result.spared = per_cell(shape, [held = held.data(), acting = acting.data(), wet = result.rain.data()](Index i) {
    return 1 - acting[i] * (1 - held[i]) * ramp(wet[i], kLeastRain, 0.3F);
  });
  result.kept = per_cell(shape, [this, spared = result.spared.data()](Index i) { return kept_share(spared[i]); });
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
