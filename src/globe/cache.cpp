#include "globe/cache.h"

namespace esker::globe {

TilePointer TileCache::get(TileId id, const Progress& progress) {
  const auto make = [&] {
    const TilePointer parent = id.level > 0 ? ready_.find(tiling().parent(id)) : nullptr;
    Tile tile = maker_.make(id, parent.get(), progress);
    bounds_.put(id, std::make_shared<const Tile>(Tile{
                        tile.id, tile.center, {}, {}, tile.heights, tile.top, tile.box, tile.quarters, tile.error}));
    return tile;
  };
  return ready_.get(id, make, progress);
}

TilePointer TileCache::find_bounds(TileId id) {
  const TilePointer bounds = bounds_.find(id);
  return bounds ? bounds : ready_.find(id);
}

TileCache::Usage TileCache::usage() const {
  const CacheUsage usage = ready_.usage();
  return {usage.cost, usage.values, usage.made};
}

}  // namespace esker::globe
