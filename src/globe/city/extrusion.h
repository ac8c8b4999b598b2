// Turns footprints into walls and roofs.
#pragma once

#include "globe/city/tree.h"

namespace esker::globe {

struct Paint {
  Rgb walls;
  Rgb roof;
};

// From its id alone.
Paint paint_of(const Building& building);

// Two for each wall, and the roof's. There is no floor.
inline Index triangles_of(const Polygon& footprint) {
  return 2 * std::ssize(footprint.corners) + std::ssize(footprint.triangles) / 3;
}

// Adds flat-shaded walls between two heights, and a roof at the upper.
void extrude(const Tiling& tiling, const Polygon& footprint, Range heights, Paint paint, CityMesh& into);

}  // namespace esker::globe
