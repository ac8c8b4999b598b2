// Fixed square tiles that start at a file's north-west corner.
#pragma once

#include "engine/bake_cache.h"

namespace esker::ops {

// Calls `visit` with each tile that `window` touches, cut to `whole`.
template <class Visit>
void for_each_tile(const Window& whole, Index side, const Window& window, const Visit& visit) {
  if (window.empty()) return;
  for (Index row = window.row / side * side; row < window.end_row(); row += side) {
    for (Index column = window.column / side * side; column < window.end_column(); column += side) {
      visit(overlap({column, row, side, side}, whole));
    }
  }
}

// Copies what `tile` and `out` share, from the cache or else from `make(tile)`.
template <class Make>
void copy_tile(BakeCache& cache, const Window& tile, const Make& make, View out) {
  const Bake bake = cache.get(Hash(tile.row << 32 | tile.column), [&] {
    std::vector<Raster> made;
    made.push_back(make(tile));
    return made;
  });
  const Window shared = overlap(tile, out.window);
  copy(bake->front().view().crop(shared), out.crop(shared));
}

}  // namespace esker::ops
