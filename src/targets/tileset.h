// A tree of buildings as 3D Tiles 1.1: tileset.json, and a .glb for each node that has triangles.
#pragma once

#include <filesystem>

#include "city/tree.h"

namespace esker {

// Makes each file anew when asked. Safe to share among threads.
class Tileset {
 public:
  static constexpr const char* kIndex = "tileset.json";
  static constexpr const char* kFolder = "buildings/";  // Of all its other files.

  // The tree has a building, and stands on `world`. A larger tree than `page_tiles` is cut into external tilesets of
  // at least that many tiles.
  Tileset(city::CityTree tree, const World& world, Index page_tiles = 256);

  const city::CityTree& tree() const { return tree_; }
  // Paths from the index's folder, but for the index itself.
  std::vector<std::string> contents() const;
  // Of the index, or one of the contents. None for any other path.
  std::optional<std::string> bytes(std::string_view path) const;

 private:
  struct Tile {
    double error = 0;    // As it is written.
    bool pages = false;  // It is the root of an external tileset.
  };
  class Page;

  Index plan(city::CityNodeId id, bool drawn_above, Index page_tiles);
  std::string glb(city::CityNodeId id) const;

  city::CityTree tree_;
  Vec3 origin_;  // The tileset's, in space.
  std::vector<std::string> credits_;
  std::vector<Tile> tiles_;  // One for each node.
};

struct TilesetReport {
  Index files = 0;
  Index kept = 0;  // Files that an earlier build had left ready.
  Index bytes = 0;
};

// The index is written last, and is absent while the contents are changing.
TilesetReport export_tileset(const Tileset& tileset, const std::filesystem::path& folder,
                             const Progress& progress = {});

}  // namespace esker
