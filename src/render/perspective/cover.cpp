#include "render/perspective/cover.h"

#include "render/perspective/space.h"

namespace esker::perspective {
namespace {

constexpr Color kMeadow{0.095F, 0.135F, 0.045F};
constexpr Color kDryGrass{0.2F, 0.175F, 0.085F};
constexpr Color kWoods{0.03F, 0.058F, 0.03F};
constexpr Color kDarkRock{0.095F, 0.092F, 0.085F};
constexpr Color kPaleRock{0.25F, 0.23F, 0.19F};
constexpr Color kSnow{0.8F, 0.81F, 0.82F};
constexpr Color kSand{0.56F, 0.47F, 0.31F};

constexpr double kLowestSnow = 1200;  // Metres above the lowest ground.

}  // namespace

Cover natural_cover(const Site& site) {
  Cover cover;
  const auto lay = [&](Color color, double roughness, float share) {
    cover = {mix(cover.color, color, share), cover.roughness + (roughness - cover.roughness) * share};
  };
  const double share = site.height / std::max(site.relief, 1e-6);
  // 1 at the snow line.
  const double cold = site.height / std::max(kLowestSnow, 0.72 * site.relief) + 0.05 * site.patches;

  const double dryness = 0.45 * share + 0.35 * cold - 1.6 * site.shelter + 0.2 * site.patches + 0.1 * site.speckle;
  lay(kMeadow, 0.04, 1);
  lay(kDryGrass, 0.05, smoothstep(0, 0.9, dryness));

  const double wooded = 0.9 * std::min(site.slope, 0.45) + 2.2 * site.shelter - 0.2 * site.patches +
                        0.16 * site.speckle - 0.25 * share - 1.2 * smoothstep(0.35, 0.9, cold);
  lay(kWoods * float(1 + 0.3 * site.speckle), 0.2, 0.9F * smoothstep(0.05, 0.3, wooded));

  const double cliff = std::clamp(1.55 * site.usual_slope, 0.6, 1.0);
  const double bare =
      site.slope / cliff + 0.6 * smoothstep(0.55, 1.1, cold) + 0.15 * site.speckle - 0.8 * std::min(site.shelter, 0.12);
  const float weathered = smoothstep(
      -1.2, 1.2, 0.6 * site.speckle + 0.4 * site.patches + 0.8 * (1.1 - site.slope / cliff) + 1.2 * (share - 0.55));
  lay(mix(kDarkRock, kPaleRock, weathered), 0.28, smoothstep(0.88, 1.22, bare));

  const double snowy =
      cold + 0.9 * site.shelter + 0.04 * site.speckle - 0.55 * smoothstep(0.5, 1.5, site.slope / cliff);
  lay(kSnow, 0.04, smoothstep(0.93, 1.0, snowy));

  if (site.coast) {
    const double beach = std::clamp(0.025 * site.relief, 0.05, 14.0);
    lay(kSand, 0.02,
        smoothstep(1.2, 0.6, site.height / beach + 0.25 * site.patches) * smoothstep(0.7, 0.3, site.slope));
  }
  return cover;
}

// Plains are dark and highlands pale, as the Moon's are. Steep ground sheds its weathered dust, and is paler still.
Cover barren_cover(const Site& site) {
  constexpr Color kDust{0.085F, 0.083F, 0.08F};
  constexpr Color kHighland{0.2F, 0.192F, 0.178F};
  const double pale = site.height / std::max(site.relief, 1e-6) + 0.5 * site.slope + 0.12 * site.patches;
  return {mix(kDust, kHighland, smoothstep(0, 0.8, pale + 0.05 * site.speckle)), 0.1 + 0.2 * std::min(site.slope, 1.0)};
}

}  // namespace esker::perspective
