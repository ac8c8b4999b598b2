// Proportions are the Moon's (Pike 1977): a fresh bowl is a fifth as deep as it is wide, and its rim is a fifth of that
// depth above the plain. Ejecta thin as the cube of the distance (McGetchin et al. 1973).
#include "ops/cover/crater.h"

namespace esker::ops::cover {
namespace {

constexpr double kEjectaEnd = 2.3;  // Radii.

}  // namespace

double Crater::depth_of(double diameter, double complex) {
  const double deepest_bowl = 0.8 * complex;
  return 0.2 * (diameter <= deepest_bowl ? diameter : deepest_bowl * maths::pow(diameter / deepest_bowl, 0.3));
}

Crater::Crater(const Keys& keys, Draws draws) : radius_(keys.diameter / 2) {
  const double samples = keys.diameter / keys.cell;
  const double size = keys.diameter / keys.complex;
  shown_ = ramp(samples, kSamplesToShow.low, kSamplesToShow.high);
  complexity_ = ramp(size, 0.7, 2);
  basin_ = ramp(size, 5, 20);
  freshness_ = 1 - keys.wear;
  // Creep fills a bowl sooner than it lowers a mountainous rim.
  const double kept = 1 - keys.wear * maths::lerp(0.86, 0.72, complexity_);
  depth_ = depth_of(keys.diameter, keys.complex) * kept * draws.between(0.9, 1.1);
  rim_ = depth_ * maths::lerp(0.2, 0.3, complexity_);
  floor_ = maths::lerp(0.08, (0.4 + 0.22 * ramp(size, 1, 9) - 0.06 * basin_) * draws.between(0.8, 1.15), complexity_);
  const double blur = 0.03 + keys.wear * maths::lerp(keys.wear * 1.1, 0.45 - 0.25 * basin_, complexity_);
  rounding_ = depth_ * std::min(std::max(blur, 2.2 / (samples * (1 - floor_))), 1.1);
  terraces_ = draws.between(2.5, 4.5);
  terracing_ = 0.85 * ramp(size, 1, 2.5) * ramp(keys.wear, 0.9, 0.2) * ramp(samples * (1 - floor_) / terraces_, 3, 8);
  ring_ = size > 12 ? draws.between(0.36, 0.46) : 0;
  peak_ = depth_ * ramp(size, 1, 2.5) * draws.between(0.15, 0.7) * ramp(samples, 4, 9);
  streaked_ = ramp(keys.wear, 0.7 + 0.4 * complexity_, 0.1) * ramp(samples, 12, 30);
  // Slumping makes a complex crater a polygon.
  double amplitude = 0.036;
  for (Vec2& harmonic : harmonics_) {
    harmonic = {draws.within(amplitude), draws.within(amplitude)};
    amplitude *= maths::lerp(0.55, 0.75, complexity_);
  }
  tilt_ = {draws.within(0.3), draws.within(0.3)};
  streak_seed_ = draws.next();
}

double Crater::lopsidedness(Vec2 way) const {
  double sum = 0;
  Vec2 power = way;
  for (const Vec2 harmonic : harmonics_) {
    power = turned_by(power, way);
    sum += dot(power, harmonic);
  }
  return sum;
}

// Value noise round the crater, from -1 to 1.
double Crater::streaks(Vec2 way) const {
  constexpr Index kStreaks = 56;
  const double side = way.y / (std::abs(way.x) + std::abs(way.y));
  const double place = (way.x < 0 ? 3 - side : 1 + side) * (double(kStreaks) / 4);
  const auto first = Index(place);
  const auto value = [&](Index i) { return signed_unit(scramble(streak_seed_ + Hash(i % kStreaks))); };
  return maths::lerp(value(first), value(first + 1), maths::smoothstep(place - double(first)));
}

// 0 on the floor and 1 at the rim, past which it carries on up.
double Crater::wall(double x, Noise noise) const {
  double up = (x - floor_) / (1 - floor_);
  if (up <= 0) return 0;
  if (up >= 1) return 1 + 1.5 * (up - 1);
  const double middle = 4 * up * (1 - up);
  up += middle * (0.025 + 0.015 * complexity_ + 0.09 * basin_) * noise.fine;
  if (terracing_ > 0) {
    const double step = rough_direction(up * terraces_ + 0.75 * noise.coarse).y * ramp(noise.fine, -1.2, 0.3);
    up += terracing_ * std::min(2 * middle, 1.0) * step / (2 * maths::kPi * terraces_);
  }
  return up * up * maths::lerp(1.25 - 0.25 * up * up, 1.5 - 0.5 * up, complexity_);
}

double Crater::peaks(double x, Noise noise) const {
  const double width = ring_ > 0 ? 0.13 : 0.24;
  const double within = 1 - std::abs(x - ring_) / width + 0.4 * noise.fine;
  if (within <= 0) return 0;
  const double broken = ring_ > 0 ? ramp(noise.coarse, -0.3, 0.4) : 1;
  return peak_ * broken * within * within * (1.6 - 0.6 * std::min(within, 1.0)) * ramp(x, 0.75, 0.6);
}

std::optional<Crater::Relief> Crater::at(Vec2 offset, Noise noise) const {
  noise.fine *= maths::lerp(freshness_ + 0.15, 1.0, complexity_);
  const double distance = length(offset);
  const Vec2 way = distance > 0 ? offset * (1 / distance) : Vec2{1, 0};
  const double round = distance / radius_;
  const double scallops = (0.025 + 0.05 * complexity_) * noise.coarse;
  const double x = round * (1 + std::clamp(lopsidedness(way) * std::min(round, 1.0) + scallops, -0.14, 0.14));
  if (x >= kEjectaEnd) return {};

  const double streak =
      streaked_ > 0 && x > 1 ? streaked_ * streaks(way + Vec2{-way.y, way.x} * (0.06 * noise.coarse)) : 0;
  const double thinning = x < 1 ? 1 + 2 * (1 - x) : ramp(x, kEjectaEnd, 1.3) / (x * x * x);
  const double hummocks =
      (0.1 + 0.2 * complexity_ + 0.25 * basin_) * noise.fine + (0.25 + 0.3 * complexity_) * noise.coarse;
  const double uneven = 1 + dot(tilt_, way) * std::min(x, 1.0) + hummocks * x * x +
                        (0.25 + 0.9 * complexity_) * (0.6 + noise.fine) * streak * x * ramp(x, 1, 1.6);
  double height = rim_ * thinning * uneven;
  if (x < 1.8) {
    double inside = rim_ + depth_ * (wall(x, noise) - 1 + (0.015 + 0.04 * basin_) * noise.fine);
    if (peak_ > 0 && x < 0.75) inside += peaks(x, noise);
    height = maths::lerp(smooth_min(inside, height, rounding_), height, ramp(x, 1.5, 1.8));
  }
  const double broad = (rim_ - depth_) * ramp(x, 1.25, 0.5 * floor_);
  return Relief{.broad = shown_ * broad,
                .sharp = shown_ * (height - broad),
                .cavity = shown_ * ramp(x, 1.25, 0.9),
                .blanket = shown_ * ramp(x, 1.9, 1),
                .bright = shown_ * ramp(freshness_, 0.6, 1) * ramp(x, kEjectaEnd, 1 + 0.5 * streak * ramp(x, 1, 1.3))};
}

}  // namespace esker::ops::cover
