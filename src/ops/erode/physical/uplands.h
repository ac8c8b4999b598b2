// How deeply rivers may cut into the user's land, and the valleys that they then cut on the first level.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// The first level before it has rivers. Its planes wrap if the world does.
struct Basin {
  Window window;
  Shape shape;
  Conditions conditions;
  Plane guide;
  Plane still;      // As Patch's, but never empty.
  Outlets outside;  // Walls.
  Outlets outlets;  // Those, still water, and the world's edge.

  bool is_kept(Index i) const { return !conditions.kept.empty() && conditions.kept[i] >= 0.5F; }
  bool is_fixed(Index i) const { return outlets[i] != 0 || is_kept(i); }
  // The ground or the water on it, with the walls far above either.
  Plane walled(const Plane& heights) const;
};

struct Valleys {
  Plane height;
  Plane steepness;
  Plane ceiling;
};

// The mean of each value and those within about `radius` cells.
Plane smoothed(const Plane& plane, float radius);

// Noise on level 0, smoothed so, with a mean of 0 and a deviation of 1. It is nearly the same in any window.
Plane broad_grain(const Lattice& lattice, const Window& window, Purpose purpose, Cell radius);

// Land on which all water runs to an outlet, and that stands about as high as the guide.
Valleys cut_valleys(const Country& country, const Basin& basin, const Progress& progress);

// The guide as it is, with the steepness that its slopes show.
Valleys survey_valleys(const Country& country, const Basin& basin);

}  // namespace esker::erosion::physical
