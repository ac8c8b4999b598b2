// How a planet or a flat world is cut into a forest of quadtrees.
#pragma once

#include <compare>
#include <limits>
#include <optional>
#include <vector>

#include "globe/lattice.h"

namespace esker::globe {

inline constexpr Index kCells = 128;  // Along a tile's side.
inline constexpr Index kSide = kCells + 1;
inline constexpr int kZoneLevel = 2;                  // 32 zones of 45 degrees.
inline constexpr int kFrameLevel = kZoneLevel + 8;    // 256 x 256 local frames in a zone.
inline constexpr int kFinestLevel = kZoneLevel + 22;  // About 1 cm between vertices on Earth.

// x counts from the west and y from the south. On a planet this is the address in Cesium's geographic tiling (TMS),
// whose level 0 is two tiles.
struct TileId {
  int level = 0;
  Index x = 0;
  Index y = 0;
  Index span = 1;  // The addresses that it covers, from x eastward: see Tiling::merged.

  // These three are of addresses, and know nothing of merging.
  TileId parent() const { return {level - 1, x >> 1, y >> 1}; }
  // 0 south-west, 1 south-east, 2 north-west, 3 north-east.
  TileId child(int quarter) const { return {level + 1, 2 * x + quarter % 2, 2 * y + quarter / 2}; }
  int quarter() const { return int((x & 1) + 2 * (y & 1)); }

  friend auto operator<=>(const TileId&, const TileId&) = default;
};

// A box with any orientation. `half` is half its size along east, north and up.
struct Box {
  Vec3 center;
  Compass axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Vec3 half;

  // 0 inside.
  double distance_to(Vec3 point) const;
};

// "Ground" coordinates are longitude and latitude on a planet, and metres east and north on a flat world. "Space" is
// planet-fixed metres, or the flat world's own.
class Tiling {
 public:
  // A flat world gets roots as near to square as fit, and levels down to its own spacing or just under. If it is
  // `endless`, the roots repeat for ever, which suits wrapped worlds and those of point and local layers.
  explicit Tiling(const Grid& world, bool endless = false);
  // For a world that is itself endless. The roots reach the horizon however small its default window is, and the finest
  // level lies on its own samples.
  static Tiling to_horizon(const Grid& world);

  const std::optional<Ellipsoid>& planet() const { return roots_.planet; }
  bool endless() const { return endless_; }
  // Metres from the camera that land is shown for; infinite where it has an edge.
  double horizon() const { return horizon_; }
  // Where selection starts: the zones of a planet, or level 0.
  int root_level() const { return planet() ? kZoneLevel : 0; }
  int finest_level() const { return finest_; }
  Index across(int level) const { return (roots_.columns - 1) / kCells << level; }
  Index up(int level) const { return (roots_.rows - 1) / kCells << level; }
  bool contains(TileId id) const;
  // Beyond 67.5 degrees of latitude, level of detail merges a row's addresses by powers of two, so that no tile is
  // under 0.38 times as wide as it is high, but for the 8 wedges that meet at a pole. This is the tile that holds `id`.
  TileId merged(TileId id) const;
  // Of a merged tile. A wedge has three children: its two quarters at the pole are one wedge again.
  TileId parent(TileId id) const { return merged(id.parent()); }
  TileId child(TileId id, int quarter) const;
  // The row of vertices that a tile shares with one twice as wide, which has only every second of them.
  std::optional<Index> seam(TileId id) const;
  // All the roots or, if they never end, those within the horizon of this ground.
  std::vector<TileId> roots_around(Vec2 ground) const;
  // The farthest that a camera sees when it is this many metres above the highest ground.
  double range_from(double clearance) const;

  // The lattice that all of a level's vertices lie on, and a tile's part of it.
  Grid grid(int level) const;
  Window window(TileId id) const;
  // A tile's own vertices, and its parent's over the same ground.
  Lattice lattice(TileId id) const;
  Lattice coarse_lattice(TileId id) const;
  // Metres between vertices; on a planet, at the equator.
  double spacing(int level) const { return roots_.ground_spacing() / double(Index(1) << level); }

  Extent extent(TileId id) const;
  // Any longitude will do. Ground past a pole, or past the edge of a world that has one, gives the nearest tile.
  TileId tile_at(Vec2 ground, int level) const;

  Vec3 position(Vec2 ground, double height) const;
  Compass compass(Vec2 ground) const;
  // Holds all of the tile's ground at all of these heights.
  Box box(TileId id, Range heights) const;

 private:
  Index span_of(int level, Index y) const;

  Grid roots_;  // Level 0.
  int finest_ = kFinestLevel;
  bool endless_ = false;
  double horizon_ = std::numeric_limits<double>::infinity();
  bool level_horizon_ = false;  // It is measured along the ground, so no camera is too high to see any.
};

}  // namespace esker::globe
