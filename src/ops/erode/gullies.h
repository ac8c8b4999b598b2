// Doubles a grid and carves gullies into its hillsides. Each sample depends on nearby ones only, so it works by block.
#pragma once

#include "engine/op.h"
#include "ops/erode/landscape.h"

namespace esker::erosion {

// Samples of the finer grid that one of its samples can depend on, each way.
inline constexpr Index kGullyHalo = 40;

// Fills a block of `level` from its input, which is on the level before and in metres. `hardness` may be a null view.
void carve_gullies(const Landscape& landscape, int level, const Block& block, ConstView hardness);

}  // namespace esker::erosion
