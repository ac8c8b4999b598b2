// What stands on the blocks of an invented town, and along its streets. Buildings are in metres east and north of its
// centre, within its radius, and have no ids. No two from one call touch.
#pragma once

#include "city/streets.h"

namespace esker::city {

struct Zoning {
  Town town;
  double lane = 0;   // A street whose building line is farther from its centre is a main one.
  double rural = 0;  // The remoteness of the very centre, which in a village is like a town's suburbs.

  double remoteness(Vec2 point) const { return rural + (1 - rural) * remoteness_of(town, point); }
};

// A length of building line, with the land on its left.
struct Kerb {
  std::vector<Vec2> points;   // Evenly spaced, nearly.
  std::vector<Vec2> inwards;  // At each, of length 1.
  double street = 0;          // Metres from the street's centre.
};

inline Vec2 middle_of(const Kerb& kerb) { return kerb.points[kerb.points.size() / 2]; }

// Buildings that stand or fall together, and the ground that they keep to themselves.
struct Precinct {
  Polygon ground;
  std::vector<Building> buildings;
};

std::vector<Building> build_district(const Town& town, const Streets& streets, const District& district);

// `character`, from 0 to 1, is shared by a district.
std::vector<Building> build_block(const Zoning& zoning, const Outline& block, double character, Hash seed);
// Round a sharp bend, these may overlap.
std::vector<Building> build_row(const Zoning& zoning, const Kerb& kerb, double character, Hash seed);
// Empty if the kerb is too short.
Precinct build_church(const Town& town, const Kerb& kerb);

}  // namespace esker::city
