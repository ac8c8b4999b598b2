// The ground that an invented town stands on.
#pragma once

#include "city/town.h"
#include "city/town_map.h"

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
  bool place(Polygon& footprint) const;

  Town town_;
  Grid lattice_;
  bool endless_;
  std::optional<double> sea_;
  Surface heights_;
  std::optional<Surface> ungraded_;  // Before its streets were laid.
  std::optional<Surface> inland_water_;
  Progress quiet_;
  TownMap map_;
};

}  // namespace esker::city
