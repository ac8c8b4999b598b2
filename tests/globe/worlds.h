// The worlds that the tests of tiles and selection share.
#pragma once

#include "globe/selection.h"
#include "support/recipes.h"

namespace esker::test {

// Continents, and mountains with detail down to a metre.
inline Terrain rough_planet() {
  return load(R"(
    planet = {radius = "earth"}
    layer = [{op = "noise", wavelength = "4000 km", amplitude = 8000, octaves = 8},
             {op = "noise", type = "ridged", wavelength = "16 km", amplitude = 2500, octaves = 15}])");
}

inline Terrain rough_land(const std::string& world) {
  return load("world = {" + world + "}\nlayer = [{op = 'noise', wavelength = 2000, amplitude = 700, octaves = 10}]");
}

class Dice {
 public:
  double between(double low, double high) { return low + (high - low) * unit(mix(1, ++rolls_)); }
  Index below(Index count) { return Index(mix(1, ++rolls_) % count); }

 private:
  Index rolls_ = 0;
};

// The place of a tile's fractional column and row.
inline Vec2 ground_at(const globe::Tiling& tiling, globe::TileId id, Vec2 cell) {
  const Extent extent = tiling.extent(id);
  return extent.origin + Vec2{extent.size.x * cell.x / globe::kCells, extent.size.y * (1 - cell.y / globe::kCells)};
}

// The tile some steps east and north, round the date line and over a pole. None past a flat world's edge.
inline std::optional<globe::TileId> neighbor(const globe::Tiling& tiling, globe::TileId id, Index east, Index north) {
  id.x += east;
  id.y += north;
  if (tiling.planet()) {
    const Index rows = tiling.up(id.level);
    if (id.y < 0 || id.y >= rows) id = {id.level, id.x + rows, (id.y < 0 ? 0 : 2 * rows) - 1 - id.y};
    id.x = floor_mod(id.x, 2 * rows);
  }
  return tiling.contains(id) ? std::optional(id) : std::nullopt;
}

// The point of a tile's triangles at a fractional column and row.
inline Vec3 mesh_point(const globe::SelectedTile& tile, Vec2 cell) {
  const Index c = std::clamp<Index>(Index(cell.x), 0, globe::kCells - 1);
  const Index r = std::clamp<Index>(Index(cell.y), 0, globe::kCells - 1);
  const double east = cell.x - double(c);
  const double south = cell.y - double(r);
  const Vec3 first = tile.position(c, r);
  const Vec3 turn = east > south ? tile.position(c + 1, r) : tile.position(c, r + 1);
  return first + (turn - first) * std::max(east, south) + (tile.position(c + 1, r + 1) - turn) * std::min(east, south);
}

}  // namespace esker::test
