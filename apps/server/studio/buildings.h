// A tree of buildings as the 3D view needs it.
#pragma once

#include "city/tree.h"

namespace esker::server::studio {

// Where to look at a city.
struct CitySight {
  std::string name;
  Vec2 place;  // Of the building nearest its middle, since the middle itself may be empty.
  double height = 0;
  double radius = 0;  // Metres from there that hold most of its buildings.
};

// One for each city that has a building.
std::vector<CitySight> sights_of(const city::CityTree& tree, const globe::Tiling& tiling);

struct CitySelection {
  std::vector<city::CityNodeId> seen;    // Nearest first.
  std::vector<city::CityNodeId> around;  // The others that the camera would select if it turned.
};

CitySelection select_around(const city::CityTree& tree, const globe::Camera& camera, double tolerance);

// Six doubles: the origin, and the counts of whole buildings, vertices and indices. Then positions and normals as
// floats along the axes of space, the indices, and the colours as bytes.
std::string packed(const city::CityMesh& mesh);

}  // namespace esker::server::studio
