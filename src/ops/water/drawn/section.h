// The ground across a stroke. A valley is the lower envelope of such sections, so all that it cuts drains to its line.
#pragma once

#include "core/maths.h"
#include "ops/water/drawn/design.h"

namespace esker::drawn {

// The slope of ground that is built up.
inline constexpr double kApronSlope = 0.22;

// Metres by which noise moves a ravine to one side.
inline constexpr double kRavineSway = 14;

// Noise at a sample, from about -1 to 1.
struct Roughness {
  double broad = 0;
  double fine = 0;
};

// A point, as a stroke sees it.
struct Abreast {
  Abreast(const Stroke& own, Vec2 point) : stroke(own) {
    const Vec2 leg = own.to.at - own.from.at;
    const Vec2 offset = point - own.from.at;
    const double span = std::max(length(leg), 1e-12);
    const double ahead = dot(offset, leg) / span;
    share = std::clamp(ahead / span, 0.0, 1.0);
    past = ahead - share * span;
    distance = length(offset - leg * share);
  }

  double operator()(double Station::*member) const { return stroke.here(member, share); }

  // `ground` under the valley's floor and walls. Their hold loosens toward the reach, so steeper land keeps its shape.
  double lowered(double ground, const Roughness& rough) const {
    const double reach = (*this)(&Station::reach);
    if (distance >= reach) return ground;
    const double floor = (*this)(&Station::floor);
    const double beyond = std::max(distance - floor * (1 + 0.4 * rough.broad), 0.0);
    // The old ground shows through, so its spurs and valleys run on down the walls.
    const double wall = (*this)(&Station::wall);
    const double usual = std::max(reach - 3 * floor, 0.0) * wall / 3 + 5;
    const double old = std::clamp((ground - (*this)(&Station::level)) / usual, 0.0, 1.6);
    const double rise = (0.5 + 0.55 * old) * wall * beyond * beyond / (beyond + 0.5 * floor + 1e-9);
    // Upstream of a stroke, the floor climbs as the water does.
    const double height = (*this)(&Station::level) + (*this)(&Station::bank) + 0.02 * std::min(distance, floor) + rise +
                          1.3 * (*this)(&Station::fall) * std::max(-past, 0.0) +
                          rise * (0.16 * rough.broad + 6 * rough.fine / (rise + 22));
    if (!(ground > height)) return ground;
    const double cut = ground - height;
    const double brow = cut / (cut + 0.1 * rise);
    return ground - cut * brow * maths::smoothstep(2 * (reach - distance) / std::max(reach - floor, 1e-9));
  }

  // `ground` under a floor that lies over it.
  double raised(double ground, const Roughness& rough) const {
    const double spread = (*this)(&Station::spread);
    if (distance >= spread) return ground;
    const double floor = (*this)(&Station::floor);
    const double beyond = std::max(distance - floor * (1.3 + 0.3 * rough.broad), 0.0);
    const double drop = kApronSlope * beyond * beyond / (beyond + 2 * floor + 1e-9);
    const double height = (*this)(&Station::level) + (*this)(&Station::bank) - drop * (1 + 0.3 * rough.broad) -
                          1.3 * (*this)(&Station::fall) * std::max(past, 0.0) + 4 * rough.fine * drop / (drop + 15);
    if (!(ground < height)) return ground;
    const double fill = height - ground;
    const double toe = fill / (fill + 0.15 * drop);
    return ground + fill * toe * maths::smoothstep(1.5 * (spread - distance) / std::max(spread - floor, 1e-9));
  }

  const Stroke& stroke;
  double share = 0;
  double distance = 0;
  double past = 0;  // Metres past its lower end, or if negative before its upper one.
};

// No sample that is this far from a stroke or farther is cut lower than this by it.
inline double lowest_wall(const Stroke& stroke, double distance) {
  const auto& [from, to] = stroke;
  const double floor = std::max(from.floor, to.floor);
  const double rise = 0.5 * std::min(from.wall, to.wall) * std::max(distance - 1.9 * floor, 0.0);
  return std::min(from.level, to.level) + std::max(0.83 * rise - 7, 0.5 * rise);
}

}  // namespace esker::drawn
