// Opening a heightmap that cannot say all about itself.
#pragma once

#include "formats/heightmap.h"

namespace esker {

std::unique_ptr<HeightmapReader> open_heightmap(const std::filesystem::path& path, const ReadOptions& options);

// Whether a file so named may hold a heightmap: not hidden, nor a companion such as a .prj or a sidecar.
bool is_heightmap_name(const std::filesystem::path& path);
// JPEG, BMP, TGA or WebP.
bool is_picture_name(const std::filesystem::path& path);
// The hdr.adf of a folder that is an ArcInfo grid.
std::optional<std::filesystem::path> arcinfo_header(const std::filesystem::path& folder);

// The heightmaps in a folder or a zip, at least one, sorted by name. Any other path, and an ArcInfo grid, is itself.
std::vector<std::filesystem::path> heightmap_files(const std::filesystem::path& path);

}  // namespace esker
