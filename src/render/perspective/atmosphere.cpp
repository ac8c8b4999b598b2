#include "render/perspective/atmosphere.h"

#include "render/perspective/grain.h"

namespace esker::perspective {
namespace {

constexpr Color kHaze{0.6F, 0.78F, 1.05F};
constexpr Color kWarmHaze{2.1F, 1.55F, 0.95F};
constexpr Color kSunsetHaze{2.4F, 1.05F, 0.32F};
constexpr Color kZenith{0.08F, 0.25F, 0.68F};
constexpr Color kCloud{1.7F, 1.5F, 1.3F};
constexpr Color kLowSun{1, 0.6F, 0.3F};
constexpr Color kHighSun{1, 0.92F, 0.8F};

}  // namespace

// A low sun is made stronger, as a photographer would open up for it.
Atmosphere::Atmosphere(Vec3 sun, double horizon, double depth, bool present)
    : sun_(sun),
      horizon_(horizon),
      depth_(depth),
      present_(present),
      sunlight_((present ? mix(kLowSun, kHighSun, smoothstep(-0.25, 0.65, sun.z)) : Color{1, 1, 1}) *
                float(2 / (0.3 + sun.z))),
      sunward_haze_(mix(kSunsetHaze, kWarmHaze, smoothstep(0, 0.33, sun.z))) {}

Color Atmosphere::haze(Vec3 direction) const {
  const double toward = (1 + dot(direction, sun_)) / 2;
  return mix(kHaze, sunward_haze_, float(toward * toward * toward * toward));
}

Color Atmosphere::clear_sky(Vec3 direction) const {
  if (!present_) return {};
  const double above = std::max(direction.z - horizon_, 0.0);
  const double blue = 1 - std::exp(float(-13 * above * above / (above + 0.02)));
  const double from_sun = 1 - dot(direction, sun_);
  const double glow = 0.012 / (from_sun + 0.004) * smoothstep(0.5, 0, from_sun);
  return mix(haze(direction), kZenith, float(blue)) + sunlight_ * float(0.12 * glow);
}

Color Atmosphere::sky(Vec3 direction) const {
  const Color clear = clear_sky(direction);
  const double above = direction.z - horizon_;
  if (above <= 0 || !present_) return clear;
  const double clouds = grain_at(direction.ground() * (1 / (above + 0.07)) + Vec2{31, 7}, 1.1, 0.01, 0.56).value;
  return mix(clear, kCloud, 0.6F * smoothstep(0.1, 1.2, clouds) * smoothstep(0.01, 0.09, above));
}

// Air scatters blue the most, so land turns blue before it turns pale.
Color Atmosphere::through_haze(Color light, Vec3 direction, double distance, double lowness) const {
  if (!present_) return light;
  const double far = distance / depth_;
  const auto thickness = float(std::min(far * far, 1.5 * std::sqrt(far)) * (0.1 + 0.15 * lowness * lowness));
  const Color kept{std::exp(-0.55F * thickness), std::exp(-0.85F * thickness), std::exp(-1.35F * thickness)};
  return filtered(light, kept) + filtered(haze(direction), {1 - kept.red, 1 - kept.green, 1 - kept.blue});
}

// Narkowicz's fit to the ACES curve.
Rgb develop(Color light) {
  const auto curve = [](float x) { return x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F); };
  const Color exposed = light * 0.72F;
  return to_srgb({curve(exposed.red), curve(exposed.green), curve(exposed.blue)});
}

}  // namespace esker::perspective
