// One tile of terrain: a regular mesh, the part of its parent that it morphs from, its bounds and its error.
#pragma once

#include "core/mesh.h"
#include "engine/terrain.h"
#include "globe/tiling.h"

namespace esker::globe {

// A tile's error is at most this many of its cells: a taller step is a cliff, which is misplaced by less than a cell.
inline constexpr double kMostErrorInCells = 2;

// What a tile holds beside its heights, bounds and error, which are all that selection needs.
struct Content {
  bool mesh = true;  // Positions and normals.
  bool water = false;
  bool flooded =
      false;  // Ground below the sea is raised to its surface, and on a planet that below a lake or river to theirs.
  std::function<Image(const Lattice&)> paint;  // If set, it colours the vertices: see paint_materials.
};

// A square of vertices, row-major from the north-west. What was not asked for is empty.
struct Vertices {
  Raster heights;                 // A void counts as the sea's level, or 0.
  std::vector<Float3> positions;  // Along the axes of space, from the tile's centre.
  std::vector<Float3> normals;    // Along the same axes. Neighbours agree on them.
  std::vector<Rgb> colors;
  std::vector<float> water;  // Metres deep, of the sea, a lake or a river. Negative on land if there is a sea.
};

// Every cell is two triangles, cut from its north-west corner to its south-east one, so that a child's triangles lie
// within its parent's. Those of a wedge at a pole do so only along its columns, which are its parent's.
struct Tile {
  TileId id;
  Vec3 center;
  Vertices own;                 // 129 x 129.
  Vertices coarse;              // The parent's own, over this tile: 65 x 65, or 129 x 65. At level 0, part of `own`.
  Range heights;                // Holds every finer level too, and `coarse`.
  double top = 0;               // The highest of that and the sea.
  Box box;                      // Holds all those heights.
  std::array<Box, 4> quarters;  // Each holds what a child would draw.
  double error = 0;             // Metres: how far the finest terrain may lie from this mesh.
  std::optional<Index> seam;    // See Tiling::seam. Its odd vertices lie midway between the even ones.

  // A vertex morphs from the midpoint of these two of `coarse`, which is on the parent's triangles.
  std::array<Index, 2> sources(Index c, Index r) const {
    const Index width = coarse.heights.width();
    const bool same_columns = width == kSide;
    return {r / 2 * width + (same_columns ? c : c / 2), (r + 1) / 2 * width + (same_columns ? c : (c + 1) / 2)};
  }
  // From `center`. A morph of 0 is on the parent's surface, and 1 in the vertex's own place.
  Vec3 offset(Index c, Index r, double morph) const {
    const auto [a, b] = sources(c, r);
    const Vec3 start = (widened(coarse.positions[a]) + widened(coarse.positions[b])) * 0.5;
    return start * (1 - morph) + widened(own.positions[r * kSide + c]) * morph;
  }
  double height(Index c, Index r, double morph) const {
    const auto [a, b] = sources(c, r);
    const double start = (double(coarse.heights.samples()[a]) + coarse.heights.samples()[b]) / 2;
    return start * (1 - morph) + own.heights(c, r) * morph;
  }
  std::size_t bytes() const;
};

// `endless` carries on a flat world that has a size of its own.
inline Tiling tiling_of(const World& world, bool endless = false) {
  return world.endless ? Tiling::to_horizon(world.grid) : Tiling(world.grid, endless);
}

// Safe to share among threads.
class TileMaker {
 public:
  explicit TileMaker(const Terrain& terrain, Content content = {}, bool endless = false);

  const Terrain& terrain() const { return terrain_; }
  const Tiling& tiling() const { return tiling_; }

  // Throws an InputError if the tiling has no such tile. A `parent` from this maker saves work and changes nothing.
  Tile make(TileId id, const Tile* parent = nullptr, const Progress& progress = {}) const;
  // Of the finest level's triangles.
  double ground_height(Vec2 ground) const;

 private:
  Box box(TileId id, Range heights) const;
  Raster read_heights(const Lattice& lattice, const Progress& progress) const;
  Raster read_inland_water(const Lattice& lattice, const Progress& progress) const;
  Raster flood(Raster heights, const Raster& inland) const;
  Raster read_surface(const Lattice& lattice, const Progress& progress) const;
  Vertices vertices(const Lattice& lattice, std::optional<Index> seam, Raster& heights, const Progress& progress) const;
  std::vector<float> water(ConstView ground, const Raster& inland) const;
  std::vector<Float3> normals(const Lattice& lattice, std::optional<Index> seam, ConstView heights,
                              const Progress& progress) const;
  Float3 polar_normal(const Grid& grid, Index row, const Progress& progress) const;

  Terrain terrain_;
  Tiling tiling_;
  Content content_;
  Surface error_bound_;
  std::optional<Surface> inland_water_;
};

}  // namespace esker::globe
