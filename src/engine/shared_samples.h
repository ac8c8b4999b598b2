// Samples that several bakes start from, read once.
#pragma once

#include "engine/bake_cache.h"
#include "engine/node.h"
#include "engine/surface.h"

namespace esker {

// A raster that BakeCache::share can keep.
struct SharedRaster : Raster {
  std::size_t bytes() const { return samples().size_bytes(); }
};

// All of `surface` on `grid`.
inline std::shared_ptr<const SharedRaster> shared_samples(BakeCache& cache, const Surface& surface, const Grid& grid,
                                                          const Progress& progress) {
  const auto read = [&] { return SharedRaster{surface.read(grid, grid.whole(), progress)}; };
  return cache.share(mix_grid(surface.key(), grid), read, progress);
}

}  // namespace esker
