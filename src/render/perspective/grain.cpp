#include "render/perspective/grain.h"

#include <array>

#include "core/hash.h"

namespace esker::perspective {
namespace {

constexpr Index kPeriod = 64;
constexpr auto kLattice = [] {
  std::array<float, kPeriod * kPeriod> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = float(signed_unit(scramble(i + 1)));
  return values;
}();

Grain value_noise(Vec2 at) {
  constexpr double kShift = 0x1p30;  // Makes the coordinates positive, so that a cast rounds them down.
  const auto column = Index(at.x + kShift);
  const auto row = Index(at.y + kShift);
  const auto corner = [&](Index east, Index south) -> double {
    return kLattice[((row + south) & (kPeriod - 1)) * kPeriod + ((column + east) & (kPeriod - 1))];
  };
  const double x = at.x + kShift - double(column);
  const double y = at.y + kShift - double(row);
  const double eased_x = x * x * (3 - 2 * x);
  const double eased_y = y * y * (3 - 2 * y);
  const double first = corner(0, 0);
  const double east = corner(1, 0) - first;
  const double south = corner(0, 1) - first;
  const double twist = corner(1, 1) - first - east - south;
  return {first + east * eased_x + (south + twist * eased_x) * eased_y,
          {6 * x * (1 - x) * (east + twist * eased_y), 6 * y * (1 - y) * (south + twist * eased_x)}};
}

}  // namespace

Grain grain_at(Vec2 at, double longest, double shortest, double persistence) {
  constexpr int kMostOctaves = 7;
  constexpr double kLacunarity = 2.3;
  Grain sum;
  Vec2 axis{0.8, 0.6};  // Each octave is turned, to hide the lattice.
  double strength = 1;
  double room = longest / shortest;
  at = at * (1 / longest);
  for (int octave = 0; octave < kMostOctaves && room > 1; ++octave) {
    const Grain noise = value_noise({dot(axis, at), cross(axis, at)});
    const double fade = std::min(room - 1, 1.0);
    sum.value += noise.value * strength * fade;
    sum.slope = sum.slope + (axis * noise.slope.x + Vec2{-axis.y, axis.x} * noise.slope.y) * (0.5 * fade);
    axis = {0.8 * axis.x - 0.6 * axis.y, 0.6 * axis.x + 0.8 * axis.y};
    at = at * kLacunarity;
    room *= 1 / kLacunarity;
    strength *= persistence;
  }
  return sum;
}

}  // namespace esker::perspective
