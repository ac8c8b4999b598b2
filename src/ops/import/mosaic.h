// Several heightmaps as one.
#pragma once

#include <functional>

#include "formats/heightmap.h"

namespace esker::ops {

using OpenHeightmap = std::function<std::shared_ptr<const HeightmapReader>(const std::filesystem::path&)>;

// The heightmaps directly in a folder, sorted by name; anything but a folder stands for itself.
std::vector<std::filesystem::path> heightmaps_in(const std::filesystem::path& path);

// The mosaic has the grid of the finest file. Later files lie over earlier ones but for their voids, and gaps are
// voids. Only a few files are open at a time, so `open` may be called again for one, from any thread. One file is
// itself.
std::shared_ptr<const HeightmapReader> open_mosaic(const std::vector<std::filesystem::path>& files, OpenHeightmap open);

}  // namespace esker::ops
