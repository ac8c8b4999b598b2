// An error bound, against what a grid eight times as fine really holds.
#pragma once

#include <gtest/gtest.h>

#include "support/recipes.h"

namespace esker::test {

// On 32 x 32 cells about `middle`, for a square world cut into each of these numbers of cells a side.
inline void expect_error_bound_holds(const Terrain& terrain, std::initializer_list<Index> sides, Vec2 middle) {
  constexpr Index kCells = 32;
  constexpr Index kTimes = 8;
  for (const Index side : sides) {
    const Grid grid = Grid::with_resolution(terrain.world().grid.extent, side + 1);
    const auto start = [&](double index) { return std::clamp<Index>(Index(index) - kCells / 2, 0, side - kCells); };
    const Window window{start(grid.column_at(middle.x)), start(grid.row_at(middle.y)), kCells + 1, kCells + 1};
    const Raster coarse = terrain.heights().read(grid, window.grown({1, 1}));
    const ConstView z = coarse.view().crop(window);
    const Raster bound = terrain.heights().error_bound().read(grid, window);
    const Raster fine =
        terrain.heights().read(Grid::with_resolution(grid.extent, side * kTimes + 1),
                               {window.column * kTimes, window.row * kTimes, kCells * kTimes, kCells * kTimes});
    double allowed = 0;
    for (Index r = 0; r <= kCells; ++r) {
      for (Index c = 0; c <= kCells; ++c) {
        const auto bend = [&](Index x, Index y) { return std::abs(z(c - x, r - y) - 2.0 * z(c, r) + z(c + x, r + y)); };
        allowed = std::max(allowed, bound(c, r) + std::max({bend(1, 0), bend(0, 1), bend(1, 1)}) / 2);
      }
    }
    double found = 0;
    for (Index y = 0; y < fine.height(); ++y) {
      for (Index x = 0; x < fine.width(); ++x) {
        const auto along = [&](Index r) {
          return std::lerp(z(x / kTimes, r), z(x / kTimes + 1, r), double(x % kTimes) / kTimes);
        };
        const double between = std::lerp(along(y / kTimes), along(y / kTimes + 1), double(y % kTimes) / kTimes);
        found = std::max(found, std::abs(fine(x, y) - between));
      }
    }
    testing::Test::RecordProperty("side_" + std::to_string(side),
                                  std::to_string(found) + " of " + std::to_string(allowed));
    EXPECT_LE(found, allowed) << side << " cells a side";
  }
}

}  // namespace esker::test
