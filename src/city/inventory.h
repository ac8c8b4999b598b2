// The buildings that a recipe's [[city]] tables give.
#pragma once

#include "city/building.h"
#include "engine/terrain.h"

namespace esker::city {

// What came of one [[city]].
struct CityReport {
  std::string name;  // Its own, or else its number from 1.
  std::string credit;
  Index buildings = 0;
  std::vector<std::string> repaired;        // Ids.
  std::vector<std::string> skipped;         // Ids of polygons that enclose nothing, or have no place in this world.
  Index passed_over = 0;                    // Points, lines and features with no geometry.
  Index not_buildings = 0;                  // Polygons such as parks, and what is underground.
  Index outlines = 0;                       // Buildings that their parts replace. Each part counts as a building.
  Index default_heights = 0;                // Buildings that state neither a height nor levels that can be read.
  std::vector<std::string> unread_heights;  // Ids of those that state one which is no use, such as "tall" or -1.
};

struct Inventory {
  std::vector<Building> buildings;  // City after city, each in its source's order.
  std::vector<CityReport> cities;   // The enabled ones.

  // Each different one, once.
  std::vector<std::string> credits() const;
};

// Reads and generates them all. Repairs and skips are also told to `progress` as warnings.
Inventory take_inventory(const Terrain& terrain, const Progress& progress = {});

}  // namespace esker::city
