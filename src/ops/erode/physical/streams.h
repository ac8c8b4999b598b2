// Finds the streams that a level's ground has grown, and makes them lines.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// A new stream must reach an old one, or still water, within this many cells. So it depends on nothing farther than
// kStreamHalo, and every tile that sees it finds the same bits, whatever seams the ground has.
inline constexpr Cell kMostHops = 34;
inline constexpr Index kStreamHalo = kMostHops + 2;

// The patch's rivers, and those that join them. An old source that has lost its land to a neighbour is given what it
// has left, so that no wide river starts from nothing.
std::vector<Segment> with_new_streams(const Country& country, int level, const Patch& patch, const Plane& hillsides);

// All the rivers of a first level, on which each cell drains to `receiver`, or is an outlet and its own. The planes are
// the mesh's. Where that joins one edge to another, segments run on past the first. A river runs from each of
// `springs`, however little it drains.
std::vector<Segment> first_rivers(const Country& country, const Mesh& mesh, const Patch& patch,
                                  const Cells<Cell>& receiver, const Plane& hillsides, std::span<const Cell> springs);

}  // namespace esker::erosion::physical
