// A planet as a camera sees it, from orbit or from the ground.
#pragma once

#include "city/inventory.h"
#include "core/image.h"
#include "render/camera.h"

namespace esker::planet {

// For render_perspective, which checks the options first.
Image render_view(const Terrain& terrain, const Ellipsoid& figure, city::Inventory cities,
                  const PerspectiveOptions& options, const Progress& progress);

}  // namespace esker::planet
