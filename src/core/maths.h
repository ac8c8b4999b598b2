// Elementary functions that give the same bits on every system, which libm's do not. They use only arithmetic that
// IEEE 754 rounds exactly, and are good to about 1e-14.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/geometry.h"

namespace esker::maths {

inline constexpr double kPi = std::numbers::pi;

// (cos, sin) of an angle in whole turns. Exact at the quarters.
Vec2 direction(double turns);
inline Vec2 direction_degrees(double degrees) { return direction(degrees / 360); }
inline double tan_degrees(double degrees) {
  const Vec2 unit = direction_degrees(degrees);
  return unit.y / unit.x;
}

// Radians, from -pi to pi; 0 at the origin.
double atan2(double y, double x);
inline double degrees(double radians) { return radians * (180 / kPi); }

double exp(double x);
// For x > 0.
double log(double x);
inline double log2(double x) { return log(x) / std::numbers::ln2; }
// For base >= 0.
double pow(double base, double exponent);
double tanh(double x);

template <class Real>
Real square(Real x) {
  return x * x;
}

// Exact at t = 0. Unlike std::lerp, its arithmetic is the same in every standard library.
template <class Real>
Real lerp(Real a, Real b, Real t) {
  return a + (b - a) * t;
}

// Rises from 0 to 1 as t does, level at both ends.
template <class Real>
Real smoothstep(Real t) {
  t = std::clamp(t, Real(0), Real(1));
  return t * t * (3 - 2 * t);
}

}  // namespace esker::maths
