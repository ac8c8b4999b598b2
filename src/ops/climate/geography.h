// What a planet's land and sea do to its climate all year round.
#pragma once

#include "core/raster.h"
#include "ops/climate/sphere_map.h"

namespace esker::ops::climate {

// 0 to 1, on and off shores that face an ocean to their west, or to their east.
struct Coasts {
  SphereMap west;
  SphereMap east;
};

struct Geography {
  SphereMap land;          // The share of each cell.
  SphereMap height;        // Its mean, in metres; the sea counts as level.
  SphereMap crest;         // Its highest ground.
  Coasts coasts;           // Near the shore.
  Coasts flanks;           // The same, at the scale of continents and oceans.
  SphereMap continental;   // 0 in air from the open sea, 1 in air that has long been over land or ice.
  SphereMap landlocked;    // The share of land far along the parallel, both ways.
  SphereMap plateau_east;  // Kilometres by which the land far to the east is higher than that to the west.
  SphereMap foreland;      // 0 to 1: how far a great plateau stands just poleward.
  SphereMap warmth;        // As in Weather, for a planet of Earth's mean temperature.
  SphereMap swing;
  double seasons = 1;  // Their strength, as a multiple of Earth's.
};

// `ground` is as for planet_weather. `warming` is the °C by which the planet is warmer than Earth.
Geography geography_of(const Raster& ground, bool has_sea, double tilt, double warming);

}  // namespace esker::ops::climate
