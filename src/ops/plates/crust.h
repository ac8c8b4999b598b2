// A planet's plates as maps of its ground, 20 km apart on Earth.
#pragma once

#include "engine/surface.h"

namespace esker::ops::tectonics {

struct CrustKeys {
  Hash seed = 0;
  int count = 0;
  std::optional<double> land;  // If none, it is the sketch's.
  double mountains = 1;
  std::optional<Surface> sketch;
  Ellipsoid figure;  // On which the sketch lies.
};

// Each covers a Grid::of_planet, in metres at Earth's scale.
struct Crust {
  Raster height;  // Above the sea.
  Raster rugged;  // From valleys to peaks, of the shapes that are too small for it.
  Raster across;  // These two are Strike's kilometres.
  Raster along;
  Raster folded;  // From 0 to 1: how far ranges and basins follow that grain.
  // How far `height` may lie from that of a grid with 1/2, 1/4 and so on times as many columns.
  std::vector<Raster> spreads;

  std::size_t bytes() const;
};

Crust make_crust(const CrustKeys& keys, const Progress& progress);

}  // namespace esker::ops::tectonics
