// Cuts a window into the tiles of a tiled export.
#pragma once

#include <filesystem>
#include <vector>

#include "core/geometry.h"

namespace esker {

inline constexpr Index kMostTiles = Index(1) << 20;

struct Tile {
  Index x = 0;  // From the west.
  Index y = 0;  // From the north.
  Window window;
};

enum class TileEdges { apart, shared };

// Row by row, from the north-west. Tiles have `side` samples a side, or fewer at the east and south.
std::vector<Tile> cut_into_tiles(const Window& window, Index side, TileEdges edges);

// "land.png" and "_x1_y2" give "land_x1_y2.png".
std::filesystem::path with_suffix(const std::filesystem::path& path, const std::string& suffix);

std::filesystem::path tile_path(const std::filesystem::path& path, const Tile& tile);

}  // namespace esker
