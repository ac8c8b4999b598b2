// Tiles kept within a memory budget.
#pragma once

#include <future>
#include <list>
#include <map>
#include <mutex>

#include "globe/tile.h"

namespace esker::globe {

using TilePointer = std::shared_ptr<const Tile>;

// Safe to share among threads. Of the tiles that no caller holds, the one used longest ago goes first.
class TileCache {
 public:
  static constexpr std::size_t kDefaultBudget = std::size_t(512) << 20;

  struct Usage {
    std::size_t bytes = 0;  // Never more than the budget.
    std::size_t tiles = 0;
    std::size_t made = 0;  // Since the start.
  };

  explicit TileCache(TileMaker maker, std::size_t budget_bytes = kDefaultBudget)
      : maker_(std::move(maker)), budget_(budget_bytes) {}

  const TileMaker& maker() const { return maker_; }
  const Tiling& tiling() const { return maker_.tiling(); }

  // Makes the tile if need be: once, however many ask at a time.
  TilePointer get(TileId id, const Progress& progress = {});
  // Null unless the tile is ready.
  TilePointer find(TileId id);
  Usage usage() const;

 private:
  struct Entry {
    TilePointer tile;
    std::list<TileId>::iterator turn;
  };

  TilePointer touch(TileId id);
  void keep(const TilePointer& tile);

  TileMaker maker_;
  std::size_t budget_;
  mutable std::mutex mutex_;
  std::map<TileId, Entry> ready_;
  std::list<TileId> recent_;  // Latest first.
  std::map<TileId, std::shared_future<TilePointer>> making_;
  Usage usage_;
};

}  // namespace esker::globe
