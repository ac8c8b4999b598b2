// A terrain as a camera sees it, under sun and sky.
#pragma once

#include "core/image.h"
#include "engine/terrain.h"
#include "render/camera.h"

namespace esker {

Image render_perspective(const Terrain& terrain, const PerspectiveOptions& options, const Progress& progress = {});

}  // namespace esker
