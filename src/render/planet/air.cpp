// Single scattering in air that thins exponentially (Nishita et al. 1993), with a glow for light that scatters again.
#include "render/planet/air.h"

#include "render/perspective/space.h"

namespace esker::planet {
namespace {

using perspective::filtered;
using perspective::smoothstep;

// Optical depths straight up.
constexpr Color kGas{0.03F, 0.068F, 0.16F};
constexpr Color kDust{0.006F, 0.006F, 0.006F};
constexpr Color kDepth{kGas.red + kDust.red, kGas.green + kDust.green, kGas.blue + kDust.blue};
constexpr Color kRescattered{0.08F, 0.13F, 0.25F};
constexpr double kVeil = 0.3;  // The share of the air that counts in front of land, which pictures are meant to show.
constexpr double kTop = 10;    // Scale heights.

constexpr Index kAltitudes = 32;
constexpr Index kPitches = 128;

// What is left of light after this many times the air that is overhead.
Color kept_through(float masses) {
  return {std::exp(-kDepth.red * masses), std::exp(-kDepth.green * masses), std::exp(-kDepth.blue * masses)};
}

float daylight(double sine) { return smoothstep(-0.14, 0.3, sine); }

// To the space in which the figure is a sphere.
Vec3 rounded(Vec3 v, double stretch) { return {v.x, v.y, v.z * stretch}; }

// The two distances at which a ray from `origin` meets the ellipsoid that is `height` above `figure`; empty for none.
Range crossings(const Ellipsoid& figure, double height, Vec3 origin, Vec3 direction) {
  const double radius = figure.equatorial + height;
  const double stretch = radius / (figure.polar + height);
  origin = rounded(origin, stretch);
  direction = rounded(direction, stretch);
  const double squared = dot(direction, direction);
  const double nearest = -dot(origin, direction) / squared;
  const double miss = length(origin + direction * nearest);
  if (miss >= radius) return {};
  const double half = std::sqrt((radius - miss) * (radius + miss) / squared);
  return {nearest - half, nearest + half};
}

}  // namespace

// Earth's air is a 750th of its radius high. It is deeper where mountains would stand out of it, as on a small planet.
Air::Air(const Ellipsoid& figure, double floor, double relief, Vec3 sun, bool present)
    : figure_(figure),
      floor_(floor),
      radius_(figure.equatorial + floor),
      scale_height_(std::clamp(0.8 * relief, radius_ / 750, radius_ / 40)),
      sun_(sun),
      present_(present) {
  constexpr int kSteps = 48;
  const double radius = radius_ / scale_height_;
  const Ellipsoid top{radius + kTop + 1, radius + kTop + 1};
  for (Index row = 0; row < kAltitudes; ++row) {
    const Vec3 from{0, 0, radius + kTop * std::pow(double(row) / (kAltitudes - 1), 2)};
    for (Index column = 0; column < kPitches; ++column) {
      const double root = 2 * double(column) / (kPitches - 1) - 1;
      const double sine = root * std::abs(root);
      const Vec3 toward{std::sqrt(1 - sine * sine), 0, sine};
      const double step = crossings(top, 0, from, toward).high / kSteps;
      double masses = 0;
      for (int i = 0; i < kSteps; ++i) {
        masses += step * std::exp(std::min(radius - length(from + toward * (step * (i + 0.5))), kTop));
      }
      const double horizon = -std::sqrt(std::max(1 - std::pow(radius / from.z, 2), 0.0));
      sunlight_.push_back(kept_through(present ? float(masses) : 0) * smoothstep(-0.02, 0.01, sine - horizon));
    }
  }
}

Color Air::sunlight(double height, double sine) const { return sunlight_at((height - floor_) / scale_height_, sine); }

Color Air::sunlight_at(double altitude, double sine) const {
  const Vec2 at{(1 + std::copysign(std::sqrt(std::abs(sine)), sine)) * (kPitches - 1) / 2,
                std::sqrt(std::max(altitude, 0.0) / kTop) * (kAltitudes - 1)};
  return perspective::Cell(at, kPitches, kAltitudes).blend([&](Index column, Index row) {
    return sunlight_[row * kPitches + column];
  });
}

Color Air::skylight(double sine) const {
  constexpr Color kStarlight{0.004F, 0.006F, 0.011F};
  if (!present_) return Color{0.004F, 0.004F, 0.004F};
  return Color{0.085F, 0.12F, 0.19F} * daylight(sine) + kStarlight;
}

Color Air::through(Color light, Vec3 eye, Vec3 direction, double distance) const {
  constexpr int kSteps = 7;
  if (!present_) return light;
  const Range inside = crossings(figure_, floor_ + kTop * scale_height_, eye, direction);
  const double enter = std::max(inside.low, 0.0);
  const double leave = std::min(inside.high, distance);
  if (!(enter < leave)) return light;

  // Rayleigh's phase function for the gas, and Henyey and Greenstein's for the dust, each times pi.
  constexpr float kForward = 0.76F;
  const auto cosine = float(dot(direction, sun_));
  const float spread = 1 + kForward * kForward - 2 * kForward * cosine;
  const Color scattered = filtered(kGas * (0.1875F * (1 + cosine * cosine)) +
                                       kDust * (0.25F * (1 - kForward * kForward) / (spread * std::sqrt(spread))),
                                   {1 / kDepth.red, 1 / kDepth.green, 1 / kDepth.blue});

  const double stretch = radius_ / (figure_.polar + floor_);
  const Vec3 origin = rounded(eye, stretch);
  const Vec3 along = rounded(direction, stretch);
  const double masses_a_metre = (std::isinf(distance) ? 1 : kVeil) / scale_height_;
  // Each stretch dims what is behind it, and adds its own light.
  const auto pass = [&](double from, double to) {
    const Vec3 at = origin + along * ((from + to) / 2);
    const double radius = length(at);
    const double altitude = std::max((radius - radius_) / scale_height_, 0.0);
    const double sine = dot(at, sun_) / radius;
    const Color kept = kept_through(std::exp(-float(altitude)) * float((to - from) * masses_a_metre));
    const float day = daylight(sine);
    const Color glow = filtered(sunlight_at(altitude, sine), scattered) + kRescattered * (day * day * day);
    light = filtered(light, kept) + filtered(glow, {1 - kept.red, 1 - kept.green, 1 - kept.blue});
  };
  if (leave - enter < 0.25 * scale_height_) {
    pass(enter, leave);
    return light;
  }
  // Steps are shortest about the ray's lowest point.
  const double lowest = std::clamp(-dot(origin, along) / dot(along, along), enter, leave);
  const auto place = [&](int i) { return lowest + ((i > 0 ? leave : enter) - lowest) * i * i / (kSteps * kSteps); };
  for (int i = lowest < leave ? kSteps : 0; i > (lowest > enter ? -kSteps : 0); --i) pass(place(i - 1), place(i));
  return light;
}

}  // namespace esker::planet
