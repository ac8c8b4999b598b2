// Several heightmaps as one.
#pragma once

#include "import/file_pool.h"

namespace esker::ops {

// The heightmaps in a folder or a zip, sorted by name; anything else stands for itself.
std::vector<std::filesystem::path> heightmaps_in(const std::filesystem::path& path);

// A folder among `paths` stands for its elevation models. The mosaic has the grid of the finest file. Later files lie
// over earlier ones but for their voids, and gaps are voids. Only a few files are open at a time, so `open` may be
// called again for one, from any thread. One file is itself.
std::shared_ptr<const HeightmapReader> open_mosaic(const std::vector<std::filesystem::path>& paths, OpenHeightmap open);

bool is_mosaic(const HeightmapReader& file);

}  // namespace esker::ops
