// Samples of a planet that keep their distance apart as the meridians close in.
#pragma once

#include "core/image.h"
#include "engine/terrain.h"

namespace esker::planet {

// Every `stride`th column of a grid. A grid with wider cells would not do: its detail follows its longer step in
// degrees.
struct Lattice {
  Grid grid;
  Window window;  // Its columns count in strides.
  Index stride = 1;

  Raster read(const Surface& surface, const Progress& progress = {}) const;
  // A pixel a sample. There is at least one material.
  Image paint(const std::vector<Material>& materials, const Progress& progress = {}) const;
};

// The samples of an equirectangular map, one at each corner of each pixel. Pixels are square at its middle latitude.
struct MapLattice {
  Lattice lattice;
  Extent degrees;
  Vec2 spacing;                   // Metres, at the middle latitude.
  std::vector<double> narrowing;  // The factor on `spacing.x` in each row of pixels.
};

// Covers `bounds`, or all of the planet, to the nearest pixel, with `size` pixels along the longer side.
MapLattice map_lattice(const Ellipsoid& figure, const std::optional<Extent>& bounds, Index size);

}  // namespace esker::planet
