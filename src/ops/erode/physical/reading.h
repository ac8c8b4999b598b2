// The user's land and fields, on physical erosion's lattice.
#pragma once

#include "engine/planet_reader.h"
#include "engine/surface.h"
#include "ops/erode/physical/lattice.h"

namespace esker::erosion::physical {

// What is needed to read a planet, whose layers know only grids in degrees.
struct Globe {
  Ellipsoid figure;
  std::shared_ptr<PatchCache> patches;
};

// `globe` is empty on a flat world.
Plane read(const Surface& surface, const Lattice& lattice, const std::optional<Globe>& globe, int level,
           const Window& window, const Progress& progress);

}  // namespace esker::erosion::physical
