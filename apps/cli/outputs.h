// What `esker build` writes, for its help and its errors.
#pragma once

namespace esker::cli {

inline constexpr const char* kOutputs =
    "heights: .png .r16 .r32 .tif .cog.tif .exr .ter .asc; a mesh: .glb .obj .ply .stl; rivers: .geojson; "
    "with --for, a folder";

}  // namespace esker::cli
