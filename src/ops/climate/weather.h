// The climate on a coarse lattice, and the laws that flat worlds and planets share.
#pragma once

#include <vector>

#include "core/maths.h"

namespace esker::ops::climate {

inline constexpr float kLapseRate = 0.0065F;  // °C a metre.
inline constexpr double kEarthMean = 15;      // °C, at sea level.

// A place's year. Every member may be interpolated.
struct Weather {
  float warmth = 0;     // The mean temperature at sea level, °C.
  float swing = 0;      // From the mean to the warmest month, and to the coldest.
  float root_rain = 0;  // The square root of the millimetres that fall at `height`.
  float summer = 0;     // The share of the rain that falls in the warmer half of the year.
  float driest = 0;     // The share that falls in the driest month.
  float height = 0;     // Of the ground round about, in metres above the sea.

  void add(const Weather& other, float weight) {
    warmth += weight * other.warmth;
    swing += weight * other.swing;
    root_rain += weight * other.root_rain;
    summer += weight * other.summer;
    driest += weight * other.driest;
    height += weight * other.height;
  }
};

struct WeatherMap {
  Window window;
  std::vector<Weather> cells;  // Row by row.

  const Weather& at(Index column, Index row) const {
    return cells[(row - window.row) * window.width + column - window.column];
  }
  std::size_t bytes() const { return cells.size() * sizeof(Weather); }
};

// Nearly exp(-(x / width)^2), and much cheaper.
inline double bell(double x, double width) {
  return 1 / maths::square(maths::square(maths::square(1 + maths::square(x / width) / 8)));
}

// Like tanh: it has slope 1 at 0, and stays within -1 and 1.
inline double saturated(double x) { return x / std::sqrt(1 + x * x); }

// How much warmer a latitude is than its planet. It follows the year's sunlight, whose second Legendre term is
// -5/8 P2(cos tilt) (North 1975); the fourth term is the flattening of the tropics by their overturning.
inline double zonal_warmth(double latitude, double tilt) {
  constexpr double kSecond = 57;
  constexpr double kFourth = 8;
  const double x = maths::square(maths::direction_degrees(latitude).y);
  const double sunlight = -0.625 * (1.5 * maths::square(maths::direction_degrees(tilt).x) - 0.5);
  return sunlight * (kSecond * (1.5 * x - 0.5) + kFourth * ((35 * x - 30) * x + 3) / 8);
}

}  // namespace esker::ops::climate
