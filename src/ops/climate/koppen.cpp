#include "ops/climate/koppen.h"

#include "core/maths.h"

namespace esker::ops::climate {

BiomeShares biome_shares(const Year& year, float feather) {
  const float sharpness = 1 / std::max(feather, 1e-12F);
  const auto warmer = [&](float value, float limit) { return maths::smoothstep(0.5F + (value - limit) * sharpness); };
  const auto more = [&](float value, float limit) { return warmer(20 * (value - limit) / (value + limit + 1e-6F), 0); };

  BiomeShares shares{};
  float left = 1;
  const auto take = [&](Biome biome, float share) {
    shares[std::size_t(biome)] = left * share;
    left *= 1 - share;
  };
  const float warmest = year.temperature + year.swing;
  const float coldest = year.temperature - year.swing;
  take(Biome::ice, 1 - warmer(warmest, 0));
  take(Biome::tundra, 1 - warmer(warmest, 10));

  // Summer rain evaporates sooner. Köppen's steps at 30% and 70% are a ramp here, which draws no line of its own.
  const float in_summer = std::clamp((year.summer - 0.25F) * 2, 0.0F, 1.0F);
  const float needed = std::max(20 * year.temperature + 280 * in_summer, 1.0F);
  take(Biome::desert, 1 - more(year.rain, needed / 2));
  take(Biome::steppe, 1 - more(year.rain, needed));

  const float driest_month = year.rain * year.driest;
  const float tropical = left * warmer(coldest, 18);
  const float evergreen = more(std::max(driest_month * (100.0F / 60), driest_month + year.rain * 0.04F), 100);
  shares[std::size_t(Biome::rainforest)] = tropical * evergreen;
  shares[std::size_t(Biome::savanna)] = tropical * (1 - evergreen);

  const float outside = left - tropical;

  const float mild = warmer(coldest, 0);
  const float long_summer = warmer(year.temperature + year.swing / 2, 10);  // Four months above 10 °C.
  const float dry_summer = (1 - more(year.summer, 0.38F)) * (1 - more(driest_month, 40));
  shares[std::size_t(Biome::taiga)] = outside * (1 - mild) * (1 - long_summer);
  shares[std::size_t(Biome::mixed_forest)] = outside * (1 - mild) * long_summer;
  shares[std::size_t(Biome::shrubland)] = outside * mild * dry_summer;
  shares[std::size_t(Biome::temperate_forest)] = outside * mild * (1 - dry_summer);
  return shares;
}

}  // namespace esker::ops::climate
