// Biomes, by Köppen's rules as Peel, Finlayson & McMahon (2007) state them, for a year whose temperature is a sine.
#pragma once

#include <array>

namespace esker::ops::climate {

// The numbers are those of the field, so they never change.
enum class Biome {
  ocean,
  ice,               // EF
  tundra,            // ET
  taiga,             // Dc, Dd
  mixed_forest,      // Da, Db
  temperate_forest,  // Cf, Cw
  shrubland,         // Cs
  steppe,            // BS
  desert,            // BW
  savanna,           // Aw
  rainforest,        // Af, Am
};

inline constexpr std::array kBiomeNames{"ocean",     "ice",    "tundra", "taiga",   "mixed_forest", "temperate_forest",
                                        "shrubland", "steppe", "desert", "savanna", "rainforest"};

struct Year {
  float temperature = 0;  // The mean, °C.
  float rain = 0;         // Millimetres.
  float swing = 0;        // The last three are as in Weather.
  float summer = 0;
  float driest = 0;
};

using BiomeShares = std::array<float, kBiomeNames.size()>;

// The shares of dry land sum to 1. Each rule fades over `feather` °C, or over a tenth of the rain for each of them.
BiomeShares biome_shares(const Year& year, float feather);

}  // namespace esker::ops::climate
