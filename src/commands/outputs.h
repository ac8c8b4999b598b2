// The kinds of output that `write` chooses among.
#pragma once

#include "commands/job.h"

namespace esker::commands {

// For help and errors.
inline constexpr const char* kOutputs =
    "heights: .png .r16 .r32 .tif .cog.tif .exr .ter .asc; a mesh: .glb .obj .ply .stl; rivers: .geojson; "
    "with --for, a folder";

inline constexpr const char* kTilesetTarget = "3dtiles";

enum class OutputKind { raster, mesh, rivers, consumer, pyramid, tileset };  // A raster is a heightmap or a normal map.

OutputKind output_kind(const Request& options);

// Each write_ takes a request that its check_ has passed.
void check_meshes(const Request& options);
v1::Report write_meshes(const Request& options, Job& job);

void check_for_consumer(const Request& options);
v1::Report write_for_consumer(const Request& options, Job& job);

std::vector<std::string> pyramid_targets();
void check_pyramid(const Request& options);
v1::Report write_pyramid(const Request& options, Job& job);

v1::Report write_tileset(const Request& options, Job& job);

// --field normal, in a PNG. A recipe's own field of that name is still written as a heightmap.
bool may_be_normal_map(const Request& options);
v1::Report write_normal_map(const Window& window, const Request& options, Job& job);

}  // namespace esker::commands
