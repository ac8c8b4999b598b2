// The streets of a town that has no paving, in metres east and north of its centre. They exist only as the gaps between
// blocks.
#pragma once

#include "city/outline.h"
#include "city/town.h"

namespace esker::city {

// Successive draws from one seed.
class Chance {
 public:
  explicit Chance(Hash seed) : seed_(seed) {}

  Hash next() { return mix(seed_, ++draws_); }
  double between(double low, double high) { return low + (high - low) * unit(next()); }
  bool happens(double probability) { return unit(next()) < probability; }

 private:
  Hash seed_;
  Index draws_ = 0;
};

// Ground between main streets, with one grid of lesser ones.
struct District {
  Outline outline;  // Along the middles of its streets, before they are bent.
  Hash seed = 0;
  bool central = false;
};

class Streets {
 public:
  explicit Streets(const Town& town);

  // They cover the town once.
  std::vector<District> districts() const;
  // Each ends at its kerbs. None meets another, of any district.
  std::vector<Outline> blocks(const District& district) const;

  // Half the width of the least street.
  double lane() const { return lane_; }

 private:
  Vec2 bent(Vec2 point) const;
  void divide(const District& district, std::vector<District>& districts) const;
  Outline kerbs(Outline block) const;

  Town town_;
  double lane_;
  Vec2 grain_;  // The direction along which streets are bent.
  Vec2 drift_;  // Where bending would move the centre.
};

}  // namespace esker::city
