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

constexpr Color kPaleDesert{0.4F, 0.29F, 0.15F};
constexpr Color kRedDesert{0.29F, 0.17F, 0.08F};
constexpr Color kTundra{0.135F, 0.12F, 0.075F};
constexpr Color kJungle{0.02F, 0.055F, 0.016F};

constexpr double kLowestSnow = 1200;  // Metres above the lowest ground.

void lay_on(Cover& cover, Color color, double roughness, float share) {
  cover = {mix(cover.color, color, share), cover.roughness + (roughness - cover.roughness) * share};
}

}  // namespace

Cover natural_cover(const Site& site) {
  Cover cover;
  const auto lay = [&](Color color, double roughness, float share) { lay_on(cover, color, roughness, share); };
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

float Weather::frozen(double patches) const { return smoothstep(-2.5, -4, summer + 0.5 * patches); }

// The limits are Köppen's: desert has under half of the rain that the warmth could dry, and steppe under all of it.
// Trees need a month above 10 °C, and ice stays where none is above freezing. Hollows are wetter than spurs.
Cover living_cover(const Site& site, const Weather& weather) {
  const double moisture = weather.rain / (20 * std::max(weather.mean, 0.0) + 200) *
                          std::exp(2.5 * site.shelter - 0.12 * site.patches + 0.08 * site.speckle);
  const double summer = weather.summer + 0.5 * site.patches + 0.3 * site.speckle;
  Cover cover{mix(kPaleDesert, kRedDesert, smoothstep(-0.15, 0.6, site.slope + 0.2 * site.patches + 0.5 * moisture)),
              0.03 + 0.3 * std::min(site.slope, 0.6)};
  lay_on(cover, kDryGrass, 0.05, smoothstep(0.3, 0.9, moisture));
  lay_on(cover, kMeadow, 0.04, smoothstep(0.8, 1.8, moisture));
  lay_on(cover, kTundra, 0.08, smoothstep(11, 5, summer));
  lay_on(cover, mix(kWoods, kJungle, smoothstep(10, 24, weather.mean)) * float(1 + 0.3 * site.speckle), 0.2,
         0.92F * smoothstep(1.4, 2.8, moisture) * smoothstep(7, 12, summer));

  const double bare =
      site.slope + 0.45 * smoothstep(8, 0, summer) + 0.15 * site.speckle - 0.8 * std::min(site.shelter, 0.12);
  lay_on(cover, mix(kDarkRock, kPaleRock, smoothstep(2.5, 0, moisture + 0.5 * site.speckle)), 0.28,
         smoothstep(0.65, 1, bare));
  if (site.coast)
    lay_on(cover, kSand, 0.02, smoothstep(3, 1, site.height + site.patches) * smoothstep(0.7, 0.3, site.slope));
  lay_on(cover, kSnow, 0.04, smoothstep(0.6, -0.6, summer - 12 * site.shelter + 9 * smoothstep(0.5, 1.4, site.slope)));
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
