// The ground that an invented town stands on.
#pragma once

#include "city/town.h"

namespace esker::city {

// How many footprints the ground refused, by cause.
struct Refusals {
  Index outside = 0;  // Past the world's edge, on a void, or round a pole.
  Index wet = 0;
  Index steep = 0;
};

// Safe to share among threads.
class Site {
 public:
  // Makes the bakes that the ground needs.
  Site(const Town& town, const Terrain& terrain, const Progress& progress);

  // Moves neighbouring buildings from the plan, in metres east and north of the town's centre, to ground coordinates,
  // and removes those that cannot stand there.
  Refusals settle(std::vector<Building>& buildings) const;

 private:
  Vec2 ground_at(Vec2 plan) const;
  bool place(Polygon& footprint) const;

  Town town_;
  Grid lattice_;
  bool endless_;
  std::optional<double> sea_;
  Surface heights_;
  std::optional<Surface> inland_water_;
  Progress quiet_;
  Vec3 center_;  // On a planet.
  Compass axes_;
};

}  // namespace esker::city
