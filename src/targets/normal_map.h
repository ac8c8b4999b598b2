// Writes a surface's normals as an 8-bit RGB PNG: red east, green north as OpenGL has it, and blue up.
#pragma once

#include <filesystem>

#include "engine/surface.h"

namespace esker {

// A pixel for each sample of `window`. Memory follows its width, not its height.
void export_normal_map(const Surface& heights, const Grid& grid, const Window& window,
                       const std::filesystem::path& path, const Progress& progress = {});

}  // namespace esker
