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
  bool paved = false;   // Its streets are among the terrain's roads. If not, they are only the gaps between blocks.
  double grade = 0.15;  // The steepest rise over run along a paved street.
};

// 0 at the centre and about 1 at the town's ragged edge, which lies within its radius. `point` is in its plan.
double remoteness_of(const Town& town, Vec2 point);
// From 0 for a village to 1 for a town of a kilometre in radius.
double urbanity_of(const Town& town);

// The same bits for any thread count and CPU. Ids count from 1.
std::vector<Building> generate_town(const Town& town, const Terrain& terrain, const Progress& progress = {});

}  // namespace esker::city
