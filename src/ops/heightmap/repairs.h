// Readers that repair what another reader gives. A repaired sample depends on the file alone, never on the window.
// To do both, smooth first: filled samples are not whole codes.
#pragma once

#include <memory>
#include <string>

#include "core/heightmap.h"

namespace esker::ops {

// Valid samples pass through unchanged, and voids (infinities too) become a smooth surface that meets them. Only a
// window with a void reads outside itself. Reading throws an InputError about `name` if the file has no valid sample.
std::shared_ptr<HeightmapReader> with_voids_filled(std::shared_ptr<const HeightmapReader> file, std::string name);

// Reads all of `window` that is within the file, a piece at a time. Give it the reader that has not been filled.
Index count_voids(const HeightmapReader& file, const Window& window);

// Turns the terraces of coarse codes into ramps, moving no sample by more than half of `info().step`. Voids stay
// voids. A file that has no step is returned as it is.
std::shared_ptr<HeightmapReader> with_steps_smoothed(std::shared_ptr<HeightmapReader> file);

}  // namespace esker::ops
