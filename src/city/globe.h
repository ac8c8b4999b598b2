// What cities use of the terrain's level of detail.
#pragma once

#include "globe/camera.h"
#include "globe/frame.h"
#include "globe/tile.h"

namespace esker::city {

using globe::along;
using globe::Box;
using globe::Camera;
using globe::Frame;
using globe::kCells;
using globe::kFrameLevel;
using globe::kZoneLevel;
using globe::Sight;
using globe::TileId;
using globe::TileMaker;
using globe::Tiling;

}  // namespace esker::city
