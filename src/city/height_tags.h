// A building's height and levels, as people type them into attributes.
#pragma once

#include <optional>
#include <string_view>

namespace esker::city {

inline constexpr double kLowestBuilding = 0.1;  // Metres.
inline constexpr double kTallestBuilding = 2000;
inline constexpr double kMostLevels = 300;

// Metres, from 12, 12.5 m, 12,5, 40 ft, 40' or 12'6". Of a list such as 10;12, the largest.
// None for any other text, and past the limits above.
std::optional<double> parse_height(std::string_view text);

// From 3, 2.5, 2,5 or 3;4, in the same way.
std::optional<double> parse_levels(std::string_view text);

// The same two for where a building starts. That may be 0, and so is what lies below the ground, or is not stated.
std::optional<double> parse_min_height(std::string_view text);
std::optional<double> parse_min_level(std::string_view text);

}  // namespace esker::city
