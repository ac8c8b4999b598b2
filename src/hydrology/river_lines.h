// Draws a flat world's river network as smooth lines that run downhill.
#pragma once

#include "hydrology/lake_map.h"
#include "hydrology/network.h"

namespace esker::hydrology {

// All but `sizes` are on Shape::of(grid).
std::vector<River> trace_rivers(const Grid& grid, const FlowGraph& graph, const Flooded& land, const LakeMap& lakes,
                                const RiverSizes& sizes);

}  // namespace esker::hydrology
