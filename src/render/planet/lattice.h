// The lattices of a planet's pictures.
#pragma once

#include "core/image.h"
#include "engine/terrain.h"
#include "globe/lattice.h"

namespace esker::planet {

using globe::Lattice;

// A pixel a sample. There is at least one material.
Image paint_materials(const std::vector<Material>& materials, const Lattice& lattice, const Progress& progress = {});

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
