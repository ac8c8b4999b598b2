// Map tiles on demand, with the bytes that a build would write.
#pragma once

#include "server/server.h"
#include "targets/pyramid/pyramid.h"
#include "targets/tileset.h"

namespace esker::server {

inline constexpr std::size_t kTileCacheBytes = std::size_t(64) << 20;

struct TileService {
  std::function<Terrain()> planet;  // Asked at each request, from any thread, so it may change.
  std::pair<int, int> levels{0, kDeepestMapLevel};
  std::optional<Extent> bounds;
  int threads = 0;  // 0 means one a core.
  Progress progress;
};

// Where a format's index and tiles are: "/" for Cesium, else as "/terrarium/".
std::string tile_prefix(TileFormat format);

// Returns the pyramids that it serves: one for each format whose map reaches the bounds.
std::vector<Pyramid> add_tile_routes(Server& server, const TileService& service);

// /tileset.json and its contents. With no tileset, they answer that there is no building.
void add_tileset_routes(Server& server, const std::shared_ptr<const Tileset>& tileset);

}  // namespace esker::server
