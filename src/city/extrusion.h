// Turns footprints into walls and roofs.
#pragma once

#include "city/tree.h"

namespace esker::city {

struct Paint {
  Rgb walls;
  Rgb roof;
};

// From its id alone, or from its whole if it is a part.
Paint paint_of(const Building& building);

// Two for each wall, the roof's, and as many for the underside of one that is raised off the ground.
inline Index triangles_of(const Polygon& footprint, bool raised) {
  return 2 * std::ssize(footprint.corners) + (raised ? 2 : 1) * std::ssize(footprint.triangles) / 3;
}

// Adds flat-shaded walls between two heights, a roof at the upper, and if it is raised an underside at the lower.
void extrude(const Tiling& tiling, const Polygon& footprint, Range heights, bool raised, Paint paint, CityMesh& into);

}  // namespace esker::city
