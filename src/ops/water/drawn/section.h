// The ground across a stroke. A valley is the lower envelope of such sections, so all that it cuts drains to its line.
#pragma once

#include "core/maths.h"
#include "ops/water/drawn/design.h"

namespace esker::drawn {

// The slope of ground that is built up.
inline constexpr double kApronSlope = 0.22;

// Metres by which noise moves a ravine to one side.
inline constexpr double kRavineSway = 14;

// A point, as a stroke sees it.
struct Abreast {
  Abreast(const Stroke& own, Vec2 point)
      : stroke(own), share(own.share_at(point)), distance(length(point - own.position(share))) {}

  double operator()(double Station::*member) const { return stroke.here(member, share); }

  const Stroke& stroke;
  double share;
  double distance;
};

// A stroke's valley, in floats and with no branches, so that loops over samples vectorise. `east` and `north` are
// metres from the stroke's upper end, and `broad` and `fine` are noise from -1 to 1.
class Section {
 public:
  explicit Section(const Stroke& stroke)
      : origin_(stroke.from.at),
        level_(stroke, &Station::level),
        bank_(stroke, &Station::bank),
        floor_(stroke, &Station::floor),
        wall_(stroke, &Station::wall),
        reach_(stroke, &Station::reach),
        spread_(stroke, &Station::spread),
        fall_(stroke, &Station::fall) {
    const Vec2 leg = stroke.to.at - stroke.from.at;
    const double span = length(leg);
    span_ = float(span);
    per_span_ = float(1 / std::max(span, kTiny<double>));
    way_east_ = span > 0 ? float(leg.x / span) : 1;
    way_north_ = span > 0 ? float(leg.y / span) : 0;
  }

  // `ground` under the valley's floor and walls. Their hold loosens toward the reach, so steeper land keeps its shape.
  float lowered(float east, float north, float ground, float broad, float fine) const {
    const auto [share, distance, past] = place_of(east, north);
    const float reach = reach_(share);
    const float floor = floor_(share);
    const float wall = wall_(share);
    const float beyond = most(distance - floor * (1 + 0.4F * broad), 0);
    // The old ground shows through, so its spurs and valleys run on down the walls.
    const float usual = most(reach - 3 * floor, 0) * wall * (1.0F / 3) + 5;
    const float over = ground - level_(share);
    const float old = least(most(over, 0), 1.6F * usual);
    const float rise =
        (0.5F * usual + 0.55F * old) * wall * beyond * (beyond / (usual * (beyond + 0.5F * floor + kTiny<float>)));
    // Upstream of a stroke, the floor climbs as the water does.
    const float height = bank_(share) + 0.02F * least(distance, floor) + rise + 1.3F * fall_(share) * most(-past, 0) +
                         rise * (0.16F * broad + 6 * fine / (rise + 22));
    const float cut = most(over - height, 0);
    const float brow = cut / (cut + 0.1F * rise + kTiny<float>);
    return ground - cut * brow * eased(2 * (reach - distance) / most(reach - floor, kTiny<float>));
  }
  double lowered(Vec2 point, double ground) const {
    return lowered(float(point.x - origin_.x), float(point.y - origin_.y), float(ground), 0, 0);
  }

  // `ground` under a floor that lies over it.
  float raised(float east, float north, float ground, float broad, float fine) const {
    const auto [share, distance, past] = place_of(east, north);
    const float spread = spread_(share);
    const float floor = floor_(share);
    const float beyond = most(distance - floor * (1.3F + 0.3F * broad), 0);
    const float drop = float(kApronSlope) * beyond * (beyond / (beyond + 2 * floor + kTiny<float>));
    const float height =
        bank_(share) - drop * (1 + 0.3F * broad) - 1.3F * fall_(share) * most(past, 0) + 4 * fine * drop / (drop + 15);
    const float fill = most(level_(share) - ground + height, 0);
    const float toe = fill / (fill + 0.15F * drop + kTiny<float>);
    return ground + fill * toe * eased(1.5F * (spread - distance) / most(spread - floor, kTiny<float>));
  }
  double raised(Vec2 point, double ground) const {
    return raised(float(point.x - origin_.x), float(point.y - origin_.y), float(ground), 0, 0);
  }

 private:
  template <class Real>
  static constexpr Real kTiny = Real(1e-9);

  struct Ramp {
    Ramp(const Stroke& stroke, double Station::*member)
        : from(float(stroke.from.*member)), change(float(stroke.to.*member - stroke.from.*member)) {}
    float operator()(float share) const { return from + change * share; }

    float from;
    float change;
  };
  struct Place {
    float share;
    float distance;
    float past;  // Metres past the lower end, or if negative before the upper one.
  };

  // By value, which vectorises. A NaN gives `bound`.
  static float most(float value, float bound) { return value > bound ? value : bound; }
  static float least(float value, float bound) { return value < bound ? value : bound; }
  static float eased(float share) {
    const float t = least(most(share, 0), 1);
    return t * t * (3 - 2 * t);
  }

  Place place_of(float east, float north) const {
    const float ahead = east * way_east_ + north * way_north_;
    const float aside = north * way_east_ - east * way_north_;
    const float along = least(most(ahead, 0), span_);
    const float past = ahead - along;
    return {along * per_span_, std::sqrt(past * past + aside * aside), past};
  }

  Vec2 origin_;
  Ramp level_, bank_, floor_, wall_, reach_, spread_, fall_;
  float span_ = 0;
  float per_span_ = 0;
  float way_east_ = 0;
  float way_north_ = 0;
};

// Metres: more than a Section's rounding can add to a height or a length of this size.
inline double rounding_of(double size) { return 1e-3 + 1e-5 * std::abs(size); }

// No sample that is this far from a stroke or farther is cut lower than this by it,
inline double lowest_wall(const Stroke& stroke, double distance) {
  const auto& [from, to] = stroke;
  const double floor = std::max(from.floor, to.floor);
  const double rise = 0.5 * std::min(from.wall, to.wall) * std::max(distance - 1.9 * floor, 0.0);
  return std::min(from.level, to.level) + std::max(0.83 * rise - 7, 0.5 * rise) -
         rounding_of(std::abs(from.level) + std::abs(to.level));
}

// nor raised higher than this.
inline double highest_apron(const Stroke& stroke, double distance) {
  const auto& [from, to] = stroke;
  const double floor = std::max(from.floor, to.floor);
  const double beyond = std::max(distance - 1.6 * floor, 0.0);
  const double drop = kApronSlope * beyond * beyond / (beyond + 2 * floor + 1e-9);
  return std::max(from.level + from.bank, to.level + to.bank) - std::max(0.69 * drop - 4, 0.42 * drop) +
         rounding_of(std::abs(from.level) + std::abs(to.level));
}

}  // namespace esker::drawn
