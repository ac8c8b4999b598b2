// Measures that look a set distance around, at a cost that does not grow with it.
#pragma once

#include "engine/op.h"

namespace esker::ops {

// The ground is averaged onto a coarser grid, measured there, and the result enlarged. That happens within the block,
// so that a mask is cut from the enlarged measure, and is as crisp as the map.
struct Stencil {
  double step = 0;    // Metres between the samples that the measure needs.
  double radius = 0;  // Metres that it looks. It may read up to two samples farther.

  // `measure` gets a block of the coarser grid.
  void apply(const Block& block, const std::function<void(const Block&)>& measure) const;
  Reach reach(const Grid& grid) const;
};

// A measure's "radius": as given, or else `share` of the world.
double radius_within(const Extent& world, std::optional<double> given, double share);
// The same for `prepare`. A planet takes the default of a flat world of the default size.
double radius_within(const Setting& setting, std::optional<double> given, double share);
// Metres that a stencil may look.
double widest_radius(const Setting& setting);
void refuse_if_too_wide(const Setting& setting, double radius);

}  // namespace esker::ops
