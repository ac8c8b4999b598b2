// Joins invented land to the survey that it extends. The land is first eroded as any is, which is the draft. Its level
// with the survey's own cells then becomes a first level, on which every valley of the survey can be seen.
#pragma once

#include "ops/erode/physical/uplands.h"

namespace esker::erosion::physical {

// One of the draft's planes, on the basin's cells.
Plane drafted(const Country& country, const Basin& basin, Plane Patch::*plane, const Progress& progress);

// The draft's land, cut so that all water that leaves the survey runs on downhill. Only the survey has hollows.
Valleys join_valleys(const Country& country, const Basin& basin, const Progress& progress);

// Where water leaves the survey, and has no other way to. Each needs a river, or finer levels might dam it.
std::vector<Cell> valley_exits(const Basin& basin, const Plane& heights, const Cells<Cell>& receiver);

}  // namespace esker::erosion::physical
