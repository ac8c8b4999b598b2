// One recipe, many terrains: each seed draws its own values for some keys.
#pragma once

#include <string>
#include <vector>

#include "esker/esker.hpp"

namespace esker::api {

inline constexpr std::int64_t kMostSeeds = 1'000'000;

// From "7", "1-5000" or "1-10,42". They come back in rising order. Throws the engine's InputError.
std::vector<std::int64_t> parse_seeds(const std::string& text);

// As --set does, from KEY=VALUE. Throws the engine's InputError.
v1::Recipe with_setting(const v1::Recipe& recipe, const std::string& text);

struct Drawn {
  std::string key;
  v1::Value value;   // From a range: metres, degrees or a plain number, or else text such as "12.5%" or "8 cells".
  std::string text;  // As --set takes it.
};

// A value depends on the seed, the key's name and what it is drawn from, and on nothing else. Safe from many threads.
class Variations {
 public:
  // Each of `texts` is KEY=LOW..HIGH or KEY=A,B,C, with KEY as for --set. Throws the engine's InputError for an
  // unknown key, or an end or a choice that the key cannot take.
  Variations(const v1::Recipe& recipe, const std::vector<std::string>& texts);

  std::vector<std::string> keys() const;
  // In the order of `texts`.
  std::vector<Drawn> draw(std::int64_t seed) const;
  // With that seed and its values. Throws the public errors.
  v1::Recipe recipe(std::int64_t seed) const;

  struct Variation {
    std::string key;
    std::vector<Drawn> choices;  // If there are none, the rest applies.
    double low = 0;
    double high = 0;
    bool whole = false;
    std::string unit;  // Follows the number.
  };

 private:
  v1::Recipe recipe_;
  std::vector<Variation> variations_;
};

}  // namespace esker::api
