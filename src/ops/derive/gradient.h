// The ground's fall at each sample of a block, for the measures that take Horn's (1981) differences.
#pragma once

#include "core/maths.h"
#include "core/metric.h"
#include "engine/planet_reader.h"

namespace esker::ops {

// Over the eight neighbours: the fall for each metre east and north. Void if any of the nine is.
inline Vec2 downhill(ConstView in, Index c, Index r, Vec2 cell) {
  const auto east = [&](Index row) { return in(c - 1, row) - in(c + 1, row); };
  const auto north = [&](Index column) { return in(column, r + 1) - in(column, r - 1); };
  const float void_or_zero = 0 * in(c, r);
  return {(east(r - 1) + 2 * east(r) + east(r + 1) + void_or_zero) / (8 * cell.x),
          (north(c - 1) + 2 * north(c) + north(c + 1)) / (8 * cell.y)};
}

// Close to a pole, a row's samples crowd so that their differences are mostly rounding. There, the ground to the east
// and west is read a row's spacing away.
class Gradients {
 public:
  struct Fall {
    Vec2 way;              // As `downhill` gives it.
    double steepness = 0;  // Its length, with the same bits in all of a pole's columns.
  };

  // Columns crowd where they are less than `crowding` metres apart.
  Gradients(const Block& block, const PlanetInput& input, double crowding = 1);

  // For `downhill`. Past a pole, the second is negative.
  Vec2 cell(Index r) const;
  // The falls of a row that is close to a pole. Empty for any other, and on a flat world.
  std::span<const Fall> near_pole(Index r);

  // Whether `near_pole` takes over more rows than the pole's own.
  bool crowded() const { return cap_ > block_.grid.coarsest_spacing() * (maths::kPi / 180); }

 private:
  void fall_at_pole(Index r, PlanetReader& ground);

  const Block& block_;
  Metric metric_;
  double cap_ = 0;  // Radians from a pole.
  std::optional<PlanetReader> ground_;
  std::vector<Fall> falls_;
};

}  // namespace esker::ops
