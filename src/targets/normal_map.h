// Writes a surface's normals as an 8-bit RGB PNG: red east, green north or south, and blue up.
#pragma once

#include "targets/heightmap_export.h"

namespace esker {

inline constexpr Halo kNormalHalo{1, 1};

struct NormalMapExport {
  std::filesystem::path path;
  Window window;             // A pixel for each of its samples.
  bool green_south = false;  // As DirectX has it, and not as OpenGL does.
};

// Memory follows the window's width, not its height.
void export_normal_map(const Surface& heights, const Grid& grid, const NormalMapExport& request,
                       const Progress& progress = {});

// `heights` gives the window with its halo.
void write_normal_map(const NormalMapExport& request, Vec2 spacing, const Bands& heights, const Progress& progress);

}  // namespace esker
