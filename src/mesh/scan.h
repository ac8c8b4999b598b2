// Finds where a triangle strays furthest from the samples under it.
#pragma once

#include "mesh/triangulation.h"

namespace esker {

using Corners = std::array<SamplePoint, 3>;

// Twice the area. Positive if the corners run clockwise from above, since rows run south.
inline std::int32_t turn(SamplePoint a, SamplePoint b, SamplePoint c) {
  return (b.column - a.column) * (c.row - a.row) - (b.row - a.row) * (c.column - a.column);
}

inline constexpr SamplePoint kNoSample{0xFFFF, 0xFFFF};

struct Deviation {
  float error = 0;                // An upper bound, with all rounding allowed for.
  SamplePoint worst = kNoSample;  // None if adding a vertex would gain nothing.
};

// `corners` run clockwise from above. Samples on the edges count, but for edge k (from corner k to the next) if bit k
// of `skipped_edges` is set. An error that is too near to `bound` to tell in floats is measured again in doubles.
using ScanTriangle = Deviation (*)(const ConstView& heights, const Corners& corners, unsigned skipped_edges,
                                   const Rounding& rounding, double bound);

// Throws unless the raster is of a size that can be meshed.
void check_mesh_sides(ConstView heights);

// The kernel for this CPU.
ScanTriangle triangle_scanner();

double largest_error(ConstView heights, const Triangulation& triangulation, const Rounding& rounding, double bound);

}  // namespace esker
