// A rectangular lattice in metres, with a random number at each node.
#pragma once

#include "engine/op.h"

namespace esker::ops {

// A grid without edges whose sample (0, 0) is at `anchor`.
inline Grid endless_grid(Vec2 anchor, Vec2 cell) { return {{{anchor.x, anchor.y - cell.y}, cell}, 2, 2}; }

// Nodes count east and south. A free lattice starts at (0, 0), so that neighbouring worlds agree on it. A fitted one
// starts at the world's north-west corner, and has whole cells across it.
struct Lattice {
  Vec2 cell;
  Extent world;
  Index across = 0;  // Cells in the world; zero if free.
  Index down = 0;
  bool wrap = false;

  static Lattice free(double side) { return {.cell = {side, side}}; }
  static Lattice fitted(const Extent& world, Index across, Index down, bool wrap) {
    return {{world.size.x / double(across), world.size.y / double(down)}, world, across, down, wrap};
  }
  static Lattice fitted(const Extent& world, double side, bool wrap) {
    const auto cells = [&](double size) { return std::max<Index>(std::llround(size / side), 1); };
    return fitted(world, cells(world.size.x), cells(world.size.y), wrap);
  }

  bool is_fitted() const { return across > 0; }
  Vec2 anchor() const { return is_fitted() ? world.origin + Vec2{0, world.size.y} : Vec2{}; }
  Grid grid() const { return is_fitted() ? Grid{world, across + 1, down + 1, wrap} : endless_grid({}, cell); }
  Lattice halved() const { return {cell * 0.5, world, 2 * across, 2 * down, wrap}; }

  // The same, but with cells no smaller than `least`, as far as the world has room.
  Lattice widened(Vec2 least) const {
    if (!is_fitted()) return {.cell = {std::max(cell.x, least.x), std::max(cell.y, least.y)}};
    const auto cells = [](double room, Index most) { return Index(std::clamp(room + 1e-6, 1.0, double(most))); };
    return fitted(world, cells(world.size.x / least.x, across), cells(world.size.y / least.y, down), wrap);
  }
  // The spread of the mean of as many independent nodes as one cell of `wider` holds, as a share of one node's.
  double spread_within(const Lattice& wider) const { return std::sqrt(cell.x / wider.cell.x * cell.y / wider.cell.y); }

  // Each row is a SplitMix64 stream, so that a node costs one scramble.
  Hash row_key(Hash seed, Index row) const { return mix(seed, wrap ? floor_mod(row, down) : row); }
  Hash column_key(Index column) const { return Hash(wrap ? floor_mod(column, across) : column) * 0x9E3779B97F4A7C15; }
  // Uniform from -0.5 to 0.5.
  static float draw(Hash row, Hash column) { return float(std::int32_t(scramble(row + column) >> 32)) * 0x1p-32F; }
};

}  // namespace esker::ops
