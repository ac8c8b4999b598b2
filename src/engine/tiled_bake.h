// A bake too large to hold: fixed tiles on a fixed lattice for each level, each made whole from the level before, on
// demand, and kept within the cache's budget. The lattice never depends on the request, so neither do the bits.
#pragma once

#include <compare>
#include <set>

#include "core/parallel.h"
#include "engine/bake_cache.h"

namespace esker {

struct TileAddress {
  int level = 0;
  Index column = 0;  // In tiles.
  Index row = 0;

  friend auto operator<=>(const TileAddress&, const TileAddress&) = default;
};

// `Tile` needs `std::size_t bytes() const`. Safe from many threads.
template <class Tile>
class TiledBake {
 public:
  using Tiles = std::map<TileAddress, std::shared_ptr<const Tile>>;

  struct Rules {
    std::string_view stage;  // For progress.
    // The tiles that one is made from, all of the level before; none on the first level.
    std::function<std::vector<TileAddress>(TileAddress)> parents;
    // `ready` holds its parents, and maybe others.
    std::function<Tile(TileAddress, const Tiles& ready, const Progress&)> make;
  };

  // `key` is a hash of all that the tiles depend on.
  TiledBake(Hash key, std::shared_ptr<BakeCache> cache, Rules rules)
      : key_(key), cache_(std::move(cache)), rules_(std::move(rules)) {}

  // Tiles of one level. What is missing is made level by level, in parallel, and each level is held until the next is
  // done: so no tile is made twice in one call, however small the cache.
  Tiles get(const std::vector<TileAddress>& wanted, const Progress& progress) const {
    std::vector<Tiles> levels;  // The finest first.
    Index missing = 0;
    for (std::set<TileAddress> needed(wanted.begin(), wanted.end()); !needed.empty();) {
      Tiles& level = levels.emplace_back();
      std::set<TileAddress> parents;
      for (const TileAddress address : needed) {
        const auto& tile = level[address] = cache_->find_tile<Tile>(key_of(address));
        if (tile) continue;
        ++missing;
        for (const TileAddress parent : rules_.parents(address)) parents.insert(parent);
      }
      needed = std::move(parents);
    }
    Tiles ready;
    std::atomic<Index> made = 0;
    for (; !levels.empty(); levels.pop_back()) {
      std::vector<typename Tiles::value_type*> empty;
      for (auto& entry : levels.back()) {
        if (!entry.second) empty.push_back(&entry);
      }
      parallel_for(std::ssize(empty), [&](Index i) {
        progress.check();
        const TileAddress address = empty[i]->first;
        empty[i]->second = cache_->tile(
            key_of(address), [&] { return rules_.make(address, ready, progress); }, progress);
        // A few tiles are part of the reader's own stage.
        if (missing > kFewTiles) progress.report(rules_.stage, double(++made) / double(missing));
      });
      ready = std::move(levels.back());
    }
    return ready;
  }

 private:
  static constexpr Index kFewTiles = 16;

  Hash key_of(TileAddress address) const { return mix(key_, address.level, address.column, address.row); }

  Hash key_;
  std::shared_ptr<BakeCache> cache_;
  Rules rules_;
};

}  // namespace esker
