#include "render/pictures/biomes.h"

namespace esker {
namespace {

// By the field's numbers.
constexpr auto kBiomes = std::to_array<std::pair<const char*, Rgb>>({{"Ocean", rgb(0x7fa8cc)},
                                                                     {"Ice", rgb(0xf4f7fa)},
                                                                     {"Tundra", rgb(0xb0a9b8)},
                                                                     {"Taiga", rgb(0x3d7f7a)},
                                                                     {"Mixed", rgb(0x6fae8b)},
                                                                     {"Temperate", rgb(0x58a03c)},
                                                                     {"Shrubland", rgb(0xb8744a)},
                                                                     {"Steppe", rgb(0xd6b060)},
                                                                     {"Desert", rgb(0xf3e0a6)},
                                                                     {"Savanna", rgb(0xb4c24a)},
                                                                     {"Rainforest", rgb(0x17602a)}});

}  // namespace

bool is_biome(const Terrain& terrain, const std::string& field) {
  return field == "biome" && std::ranges::count(terrain.recipe().fields, field, &FieldRecipe::name) == 0 &&
         std::ranges::count(terrain.layers(), field, &LayerSummary::name) == 0;
}

Image paint_biomes(ConstView classes, std::vector<Swatch>& key) {
  Image paint(classes.width(), classes.height(), kVoidColor);
  std::array<bool, kBiomes.size()> seen{};
  for (Index r = 0; r < classes.height(); ++r) {
    for (Index c = 0; c < classes.width(); ++c) {
      if (!(classes(c, r) >= 0 && classes(c, r) < float(kBiomes.size()))) continue;
      const auto number = std::size_t(classes(c, r));
      paint(c, r) = kBiomes[number].second;
      seen[number] = true;
    }
  }
  for (std::size_t i = 0; i < kBiomes.size(); ++i) {
    if (seen[i]) key.push_back({kBiomes[i].first, kBiomes[i].second});
  }
  return paint;
}

}  // namespace esker
