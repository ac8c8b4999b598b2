// Tiles kept within a memory budget.
#pragma once

#include "core/cache.h"
#include "globe/tile.h"

namespace esker::globe {

using TilePointer = std::shared_ptr<const Tile>;

// Safe to share among threads. Of the tiles that no caller holds, the one used longest ago goes first.
class TileCache {
 public:
  static constexpr std::size_t kDefaultBudget = std::size_t(512) << 20;
  static constexpr std::size_t kMostBounds = 16384;  // At about 1 KB each, beside the budget.

  struct Usage {
    std::size_t bytes = 0;  // Never more than the budget.
    std::size_t tiles = 0;
    std::size_t made = 0;  // Since the start.
  };

  explicit TileCache(TileMaker maker, std::size_t budget_bytes = kDefaultBudget)
      : maker_(std::move(maker)),
        ready_(
            budget_bytes, [](const Tile& tile) { return tile.bytes(); }, Eviction::spare_held) {}

  const TileMaker& maker() const { return maker_; }
  const Tiling& tiling() const { return maker_.tiling(); }

  // Makes the tile if need be: once, however many ask at a time.
  TilePointer get(TileId id, const Progress& progress = {});
  // Null unless the tile is ready.
  TilePointer find(TileId id) { return ready_.find(id); }
  // A tile without its vertices, which is remembered long after the tile is dropped. Null if it is not known.
  TilePointer find_bounds(TileId id);
  Usage usage() const;

 private:
  TileMaker maker_;
  Cache<TileId, Tile> ready_;
  Cache<TileId, Tile> bounds_{kMostBounds};
};

}  // namespace esker::globe
