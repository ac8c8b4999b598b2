// The only source of randomness: hashes of a seed and integer coordinates.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace esker {

using Hash = std::uint64_t;

// The finaliser of SplitMix64 (Steele, Lea & Flood 2014).
constexpr Hash scramble(Hash h) {
  h = (h ^ (h >> 30)) * 0xBF58476D1CE4E5B9;
  h = (h ^ (h >> 27)) * 0x94D049BB133111EB;
  return h ^ (h >> 31);
}

// Folds integers into `seed`, in order.
template <std::integral... Integers>
constexpr Hash mix(Hash seed, Integers... values) {
  ((seed = scramble(scramble(seed + 0x9E3779B97F4A7C15) ^ Hash(values))), ...);
  return seed;
}

constexpr Hash mix_number(Hash seed, double value) { return mix(seed, std::bit_cast<std::uint64_t>(value)); }

constexpr Hash mix_text(Hash seed, std::string_view text) {
  for (const char c : text) seed = mix(seed, std::uint8_t(c));
  return mix(seed, text.size());
}

// Uniform in [0, 1).
constexpr double unit(Hash h) { return double(h >> 11) * 0x1p-53; }
// Uniform in [-1, 1).
constexpr double signed_unit(Hash h) { return 2 * unit(h) - 1; }

}  // namespace esker
