// Stands buildings on the finished terrain.
#pragma once

#include "city/building.h"
#include "city/globe.h"

namespace esker::city {

// The ground beneath a footprint. A void counts as the sea's level, or 0.
struct Underfoot {
  Range sure;                                               // Holds the finest terrain, and any sea over it.
  double lowest = std::numeric_limits<double>::infinity();  // The best guess; over the sea, its surface.
};

// A rectangle of the terrain, read once on one level's lattice.
class GroundPatch {
 public:
  // Its samples are at most `spacing` metres apart, unless the terrain has no level so fine.
  GroundPatch(const TileMaker& maker, const Extent& ground, double spacing, const Progress& progress);

  // The footprint lies within the patch. Its triangles are not needed.
  Underfoot under(const Polygon& footprint) const;

 private:
  struct Samples {
    Raster heights;
    Raster bounds;  // How far the finest terrain may lie from them.
  };
  Samples read(const Window& window) const;
  void touch(Vec2 ground, Underfoot& found) const;

  const TileMaker& maker_;
  const Progress& progress_;
  Grid grid_;
  double step_;  // Metres between the places that are looked at.
  bool finest_ = false;
  std::optional<Samples> samples_;  // None beside a pole, where the lattice has far more columns than are needed.
};

struct Footing {
  Range heights;        // Of the foot and the roof.
  double ground = 0;    // No ground beneath the building is lower.
  bool raised = false;  // Its foot is an underside, which may be clear of the ground.
};

// Metres that a foot reaches below the lowest that the ground can be, so that coarse tiles still meet the walls.
inline constexpr double kFootDepth = 1;

std::vector<Footing> stand(std::span<const Building> buildings, const TileMaker& maker, const Progress& progress);

}  // namespace esker::city
