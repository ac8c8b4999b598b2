// Tiles that state no place, but have their column and row in their names: land_x1_y0.png or land_y0_x1.png.
#pragma once

#include "import/file_pool.h"

namespace esker::ops {

struct TileName {
  std::string set;  // The name without the numbers.
  Index x = 0;
  Index y = 0;
};

std::optional<TileName> tile_name(const std::filesystem::path& path);

// Where the samples of each file lie among those of all. Their edges tell whether y counts from the north or the south,
// and by how many samples neighbours overlap. Every file has a tile's name.
std::vector<Window> lay_numbered_tiles(const std::vector<std::filesystem::path>& files, const FilePool& pool);

}  // namespace esker::ops
