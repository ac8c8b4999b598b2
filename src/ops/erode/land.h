// The state of the land on one level of the multigrid.
#pragma once

#include "hydrology/flat_solvers.h"
#include "ops/planes/plane.h"

namespace esker::erosion {

// In Landscape's units. Forcing tells what most of it means.
struct Land {
  Plane input;
  Plane heights;
  Plane steepness;
  Plane hardness;
  Plane rain;
  Outlets outlets;
  float cell = 0;

  Forcing forcing() const { return {steepness, hardness, rain, outlets, cell}; }
};

}  // namespace esker::erosion
