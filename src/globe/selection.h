// Level of detail: a camera and a tolerance in, tiles out.
#pragma once

#include "globe/cache.h"
#include "globe/camera.h"

namespace esker::globe {

struct Selection;

struct Detail {
  double tolerance = 2;  // Pixels of geometric error.
  // The most pixels across a cell, for those who colour or shade by vertex.
  double cell_pixels = std::numeric_limits<double>::infinity();
  Index most_tiles = 1000;  // The tolerance grows until they suffice. The roots in view are always allowed.
  // How many tiles the call may make. Without a limit it makes all that it needs, in parallel.
  std::optional<Index> budget;
  // Given the last frame's selection, no morph rises by more than a step, so tiles that arrive late slide in too.
  const Selection* previous = nullptr;
  double morph_step = 0.1;
};

struct SelectedTile {
  TilePointer tile;
  // For Tile::offset. Row-major from the north-west: corner, edge, corner; edge, inside, edge; corner, edge, corner.
  std::array<float, 9> morphs{};

  float morph(Index c, Index r) const {
    const auto part = [](Index i) { return int(i > 0) + int(i == kCells); };
    return morphs[3 * part(r) + part(c)];
  }
  // From the tile's centre. On a seam, a vertex next to a corner must follow that corner's morph too.
  Vec3 offset(Index c, Index r) const {
    const auto own = [&](Index column) { return tile->offset(column, r, morph(column, r)); };
    return c % 2 == 1 && r == tile->seam ? (own(c - 1) + own(c + 1)) * 0.5 : own(c);
  }
  // In space.
  Vec3 position(Index c, Index r) const { return tile->center + offset(c, r); }
};

struct Selection {
  std::vector<SelectedTile> tiles;  // Nearest first. They cover all the ground in view, once, and are merged.
  std::vector<TileId> wanted;       // What the budget left unmade, most urgent first.
  double tolerance = 0;             // Above the one asked for if `most_tiles` was too few.
  bool settled = true;              // Nothing is wanted and no morph lags, so the same camera would get the same again.
  std::vector<std::pair<TileId, double>> splits;  // Each split tile and its children's morph, sorted.
};

// Tiles that touch are within one level and, once morphed, leave no crack. While nothing is wanted and the tolerance
// holds, the surface is a continuous function of the camera. Endless land is shown as far as Tiling::horizon.
Selection select_tiles(TileCache& cache, const Camera& camera, const Detail& detail = {},
                       const Progress& progress = {});

}  // namespace esker::globe
