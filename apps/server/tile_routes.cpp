#include "server/tile_routes.h"

#include <condition_variable>

#include "core/cache.h"
#include "core/parallel.h"
#include "core/text.h"

namespace esker::server {
namespace {

// Holds one of a few places for as long as it lives.
class Turn {
 public:
  struct Places {
    int free = 0;
    std::mutex mutex;
    std::condition_variable freed;
  };

  explicit Turn(Places& places) : places_(places) {
    std::unique_lock lock(places.mutex);
    places.freed.wait(lock, [&] { return places.free > 0; });
    --places.free;
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    const std::scoped_lock lock(places_.mutex);
    ++places_.free;
    places_.freed.notify_one();
  }

 private:
  Places& places_;
};

class TileMaker {
 public:
  explicit TileMaker(const TileService& service)
      : service_(service), places_{service.threads > 0 ? service.threads : thread_count()} {
    service_.progress.on_report = nullptr;
  }

  Response index(const Pyramid& pyramid, const Request& request) const {
    // MapLibre would take a relative address as relative to the page.
    const bool relative = pyramid.format() == TileFormat::cesium;
    const std::string base = relative ? "" : "http://" + request.header("host") + tile_prefix(pyramid.format());
    const Terrain planet = service_.planet();
    check_planet(planet.world());
    return {200, "application/json", pyramid.index(planet, base)};
  }

  Response tile(const Pyramid& pyramid, const Request& request) {
    const auto level = to_number<int>(request.captures[0]);
    const auto x = to_number<int>(request.captures[1]);
    const auto y = to_number<int>(request.captures[2]);
    if (!level || !x || !y) return plain_text(400, "a tile's address is three whole numbers: level, x and y");
    const MapAddress address{*level, *x, *y};
    if (!pyramid.contains(address)) return plain_text(404, "there is no such tile: see " + pyramid.index_name());
    const TileFormat format = pyramid.format();
    return {200, format == TileFormat::cesium ? "application/vnd.quantized-mesh" : "image/png", bytes(format, address)};
  }

 private:
  std::string bytes(TileFormat format, const MapAddress& address) {
    const Terrain planet = service_.planet();
    const Hash key = map_tile_key(planet, format, address);
    if (auto known = cache_.find(key)) return *known;
    const Turn turn(places_);  // So memory follows the cores, not the clients.
    if (auto known = cache_.find(key)) return *known;
    const Progress& progress = service_.progress;
    progress.check();
    MapTile made;
    with_threads(service_.threads, [&] { made = make_map_tile(planet, format, address, progress); });
    const std::string warning = clipping_warning(format, made.heights.range);
    if (!warning.empty() && progress.on_warning && !warned_[int(format)].exchange(true)) progress.on_warning(warning);
    cache_.put(key, std::make_shared<const std::string>(made.bytes));
    return std::move(made.bytes);
  }

  TileService service_;
  Turn::Places places_;
  static constexpr std::size_t kEntryBytes = 192;  // Of the cache's own nodes.
  Cache<Hash, std::string> cache_{kTileCacheBytes, [](const std::string& bytes) { return bytes.size() + kEntryBytes; }};
  std::array<std::atomic<bool>, kTileFormats.size()> warned_{};
};

}  // namespace

std::string tile_prefix(TileFormat format) { return format == TileFormat::cesium ? "/" : "/" + name_of(format) + "/"; }

std::vector<Pyramid> add_tile_routes(Server& server, const TileService& service) {
  const auto maker = std::make_shared<TileMaker>(service);
  std::vector<Pyramid> pyramids;
  for (const TileFormat format : kTileFormats) {
    if (service.bounds && !reaches(format, *service.bounds)) continue;
    const Pyramid& pyramid = pyramids.emplace_back(format, service.levels, service.bounds);
    const std::string prefix = tile_prefix(format);
    server.add({"GET", prefix + pyramid.index_name(),
                [maker, pyramid](const Request& request) { return maker->index(pyramid, request); },
                Route::Access::shared});
    server.add({"GET", prefix + "{}/{}/{}" + extension_of(format),
                [maker, pyramid](const Request& request) { return maker->tile(pyramid, request); },
                Route::Access::shared});
  }
  return pyramids;
}

void add_tileset_routes(Server& server, const std::shared_ptr<const Tileset>& tileset) {
  const auto answer = [tileset](const Request& request) {
    if (!tileset) return plain_text(404, "there are no 3D Tiles: the recipe has no [[city]] that gives a building");
    std::optional<std::string> bytes = tileset->bytes(std::string_view(request.path).substr(1));
    if (!bytes) return plain_text(404, std::string("there is no such tile: see ") + Tileset::kIndex);
    return Response{200, request.path.ends_with(".glb") ? "model/gltf-binary" : "application/json", std::move(*bytes)};
  };
  server.add({"GET", std::string("/") + Tileset::kIndex, answer, Route::Access::shared});
  server.add({"GET", std::string("/") + Tileset::kFolder + "{}", answer, Route::Access::shared});
}

}  // namespace esker::server
