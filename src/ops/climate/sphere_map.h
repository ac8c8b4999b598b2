// Maps of a whole planet with a sample at each degree, and filters for them. Lengths are degrees of a great circle.
#pragma once

#include <vector>

#include "core/geometry.h"

namespace esker::ops::climate {

inline constexpr Index kMapColumns = 360;  // Eastward from the date line, which is not repeated.
inline constexpr Index kMapRows = 181;     // Southward from pole to pole.
inline constexpr Index kMapCells = kMapColumns * kMapRows;

using SphereMap = std::vector<float>;

inline double latitude_of(Index row) { return double(90 - row); }
// The length of a degree of longitude.
double parallel_of(Index row);

// Any column, and rows up to half a turn past a pole.
inline Index cell_at(Index column, Index row) {
  const bool over = row < 0 || row >= kMapRows;
  if (over) row = row < 0 ? -row : 2 * (kMapRows - 1) - row;
  return row * kMapColumns + floor_mod(column + (over ? kMapColumns / 2 : 0), kMapColumns);
}

// Holds value(cell, row).
SphereMap map_of(auto value) {
  SphereMap map(kMapCells);
  for (Index row = 0; row < kMapRows; ++row) {
    for (Index i = row * kMapColumns; i < (row + 1) * kMapColumns; ++i) map[i] = float(value(i, row));
  }
  return map;
}

// The mean of what lies to the west, or for a negative `length` to the east, with weights that fall exponentially.
SphereMap trailed(SphereMap map, double length);
// A blur with about this standard deviation. Along the parallels only, and then both ways.
SphereMap blurred_zonally(SphereMap map, double deviation);
SphereMap blurred(SphereMap map, double deviation);

// Change a degree, eastward and northward. Both fade to 0 at the poles, where they have no meaning.
struct Vectors {
  SphereMap east;
  SphereMap north;
};
Vectors gradient_of(const SphereMap& map);

// Weighted by area.
double mean_of(const SphereMap& map);

// Semi-Lagrangian advection (Staniforth & Côté 1991): each cell takes the value from where its air was a step ago.
class Advection {
 public:
  // `step` is how far the air moves. It is slowed to a halt at the poles.
  explicit Advection(const Vectors& step);
  SphereMap operator()(const SphereMap& map) const;

 private:
  struct Departure {
    std::int32_t west;  // Cells of the northern row.
    std::int32_t east;
    float across;
    float down;
  };
  std::vector<Departure> departures_;
};

// One step of eddy diffusion, which spreads by about a degree and a half.
SphereMap stirred(const SphereMap& map);

}  // namespace esker::ops::climate
