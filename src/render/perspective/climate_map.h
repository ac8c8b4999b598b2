// The climate that colours an eroded planet which has no materials.
#pragma once

#include "core/image.h"
#include "engine/terrain.h"
#include "render/perspective/cover.h"

namespace esker::perspective {

// Maps of the whole planet, with samples on both poles and both edges. They are coarse: a pixel's own height gives the
// detail.
struct ClimateMap {
  Raster warmth;  // The yearly mean, in °C, that ground at the sea's level would have.
  Raster rain;    // Millimetres a year.

  // `height` is above the sea, or above 0 if there is none.
  Weather at(Vec2 degrees, double height) const;
};

// Whether the terrain is such a planet or a piece of one, has air, and leaves the names of the climate's fields to
// them.
bool is_colored_by_climate(const Terrain& terrain);

// Noise over the unit sphere, mostly within 1 of 0. Lengths are radians.
double grain_round(Vec3 up, double longest, double shortest);

// Noise frays it, as soil and fire fray a real one.
ClimateMap climate_map_of(const Terrain& terrain, const Progress& progress);

// For a piece: a pixel for each of `heights`, which are of `grid`.
Image paint_climate(const Terrain& piece, const Grid& grid, const Raster& heights, const Progress& progress);

}  // namespace esker::perspective
