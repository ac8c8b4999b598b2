// Invents a town: streets, blocks between them, and a building on each lot.
#pragma once

#include "city/building.h"
#include "engine/terrain.h"

namespace esker::city {

// Lengths are metres.
struct Town {
  Vec2 at;  // In ground coordinates.
  double radius = 800;
  double tallest = 60;   // About the height of the buildings at the centre.
  double block = 100;    // The usual distance between streets.
  double steepest = 15;  // Degrees. Nothing is built on steeper ground.
  Hash seed = 0;
};

// The same bits for any thread count and CPU. Ids count from 1.
std::vector<Building> generate_town(const Town& town, const Terrain& terrain, const Progress& progress = {});

}  // namespace esker::city
