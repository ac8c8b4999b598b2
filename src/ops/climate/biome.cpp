// What grows on the ground.
#include "core/scratch.h"
#include "engine/op_type.h"
#include "ops/climate/koppen.h"
#include "ops/climate/measure.h"
#include "ops/noise/fractal.h"

namespace esker::ops {
namespace {

using climate::kBiomeNames;

// Stands for soil, fire and all else that frays a border. Its seed is no layer's, so that all masks of one world agree.
noise::Fractal fraying(const Setting& setting) {
  noise::Settings settings{.wavelength = {8000, 8000}, .octaves = 10, .persistence = 0.7};
  if (setting.planet) {
    const double wavelength = setting.planet->equatorial / 5;
    settings = {.wavelength = {wavelength, wavelength}, .octaves = 16, .persistence = 0.74, .solid = true};
  } else if (!setting.endless) {
    settings.wavelength = Vec2{1, 1} * (setting.extent.longer_side() / 4);
    if (setting.wrap) settings.period = setting.extent.size;
  }
  return noise::Fractal(settings);
}

struct Biome : climate::Measure {
  std::vector<std::string> is;
  float feather = 1.5;

  static constexpr auto name = "biome";
  static constexpr auto summary =
      "What grows there, as a number from 0 to 10 in the order of the choices of \"is\"; or a mask of some biomes";

  static void describe(Parameters<Biome>& p) {
    Parameter& names = p.text("is", &Biome::is, "Gives a mask instead: 1 in this biome, or in any of a list");
    names.items(1, int(kBiomeNames.size())).type = Parameter::Type::choice;
    names.choices.assign(kBiomeNames.begin(), kBiomeNames.end());
    p.number("feather", &Biome::feather,
             "Width of the fade across a border; each degree also stands for 10% of the rain")
        .within(0, 20)
        .in_unit("°C")
        .only_with("is");
  }

  void prepare(const Setting& setting) {
    Measure::prepare(setting);
    noise_.emplace(fraying(setting));
    for (std::size_t b = 0; b < chosen_.size(); ++b) chosen_[b] = std::ranges::count(is, kBiomeNames[b]) > 0 ? 1 : 0;
  }

  std::optional<Range> bounds(std::size_t /*output*/) const {
    return Range{0, is.empty() ? double(kBiomeNames.size() - 1) : 1};
  }

  void apply(const Block& block) const {
    noise_->fill(block.grid, block.out);
    model().apply(block, [&](const climate::Weather& weather, float z, Index c, Index r, float /*lean*/) {
      return value(weather, z, block.out(c, r));
    });
  }

  void error_bound(const Block& block) const {
    const Scratch shown(block.out.window);
    const Scratch unseen(block.out.window);
    noise_->fill(block.grid, shown.view());
    noise_->error_bound(block.grid, unseen.view());
    model().error_bound(block, [&](const climate::Weather& weather, float z, Index c, Index r, float lean) {
      return value(weather, z, shown.view()(c, r) + lean * unseen.view()(c, r));
    });
  }

 private:
  climate::BiomeShares shares_of_land(const climate::Weather& weather, float z, float fray) const {
    constexpr float kFrayDegrees = 1;
    constexpr float kFrayShare = 0.12F;
    if (!model().has_air()) {
      climate::BiomeShares barren{};
      barren[std::size_t(climate::Biome::desert)] = 1;
      return barren;
    }
    // Cooler goes with wetter, so that the two never cancel at a desert's edge.
    return climate::biome_shares({.temperature = model().temperature(weather, z) - kFrayDegrees * fray,
                                  .rain = model().rainfall(weather, z) * maths::square(1 + kFrayShare * fray),
                                  .swing = weather.swing,
                                  .summer = weather.summer * (1 + kFrayShare / 2 * fray),
                                  .driest = weather.driest},
                                 is.empty() ? 0 : feather);
  }

  float value(const climate::Weather& weather, float z, float fray) const {
    if (std::isnan(z)) return z;
    if (model().sea_level() && z <= float(*model().sea_level())) return chosen_[std::size_t(climate::Biome::ocean)];
    const climate::BiomeShares shares = shares_of_land(weather, z, fray);
    if (is.empty()) return float(std::ranges::max_element(shares) - shares.begin());
    float sum = 0;
    for (std::size_t b = 0; b < shares.size(); ++b) sum += chosen_[b] * shares[b];
    return std::min(sum, 1.0F);
  }

  std::optional<noise::Fractal> noise_;
  climate::BiomeShares chosen_{};
};

}  // namespace

OpType biome() { return op_type<Biome>(); }

}  // namespace esker::ops
