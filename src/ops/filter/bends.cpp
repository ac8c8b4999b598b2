#include "ops/filter/bends.h"

#include "core/maths.h"

namespace esker::ops {
namespace {

// From the lowest 21 bits.
Vec3 vector_of(Hash bits) {
  const auto part = [&](int shift) { return (double(bits >> shift & 127) - 63.5) / 63.5; };
  return {part(0), part(7), part(14)};
}

double fade(double t) { return t * t * t * (10 + t * (6 * t - 15)); }

}  // namespace

Bends::Bends(double wavelength, double octaves, double spacing, Hash seed) {
  constexpr double kGain = 1.27;  // Gives the spread that Perlin noise has on a flat world.
  for (int k = 0; k < octaves; ++k) {
    const double scale = std::ldexp(1.0, -k);
    const double shown = maths::smoothstep(wavelength * scale / spacing - 1);
    if (shown == 0) break;
    const Hash own = mix(seed, k);
    octaves_.push_back(
        {own, 1 / (wavelength * scale), kGain * scale * shown * std::min(octaves - k, 1.0), vector_of(own)});
  }
}

Vec3 Bends::at(Vec3 point) {
  Vec3 sum;
  for (Octave& octave : octaves_) sum = sum + octave.at(point) * octave.weight;
  return sum;
}

// Gradient noise (Perlin 2002).
Vec3 Bends::Octave::at(Vec3 point) {
  const Vec3 place = point * frequency + shift;
  const Vec3 corner{std::floor(place.x), std::floor(place.y), std::floor(place.z)};
  if (corner != cell) {
    cell = corner;
    for (Index i = 0; i < 8; ++i) {
      const Hash bits = mix(seed, Index(cell.x) + (i & 1), Index(cell.y) + (i >> 1 & 1), Index(cell.z) + (i >> 2));
      gradients[i] = {vector_of(bits), vector_of(bits >> 21), vector_of(bits >> 42)};
    }
  }
  const Vec3 in = place - corner;
  const auto from = [&](Index i) {
    const auto& [x, y, z] = gradients[i];
    return x * (in.x - double(i & 1)) + y * (in.y - double(i >> 1 & 1)) + z * (in.z - double(i >> 2));
  };
  const auto between = [](Vec3 a, Vec3 b, double t) { return a + (b - a) * t; };
  const Vec3 t{fade(in.x), fade(in.y), fade(in.z)};
  const auto face = [&](Index i) {
    return between(between(from(i), from(i + 1), t.x), between(from(i + 2), from(i + 3), t.x), t.y);
  };
  return between(face(0), face(4), t.z);
}

}  // namespace esker::ops
