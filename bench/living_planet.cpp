// A descent onto a planet of plates, erosion and rivers, against the default erode. All is on two threads.
#include <fmt/format.h>
#include <sys/resource.h>

#include <chrono>

#include "bench.h"
#include "core/parallel.h"
#include "globe/selection.h"
#include "ops/registry.h"
#include "recipe/load.h"

namespace esker::bench {
namespace {

using namespace globe;

constexpr auto kPlanet = "planet.sea_level = 0\nlayer = [{op = 'plates'}, {op = 'erode'}, {op = 'rivers'}]";
constexpr auto kEroded = "layer = [{op = 'noise'}, {op = 'erode'}]";

Terrain terrain_of(const char* text) { return {parse_recipe(text, "bench", {}), ops::registry()}; }

double wall_seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  with_threads(2, work);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// A pole, a corner of erosion's lattice, and land that is drawn by hash.
std::vector<Vec2> places_on(const Terrain& terrain) {
  std::vector<Vec2> places{{0, -90}, {45, 35.2644}};
  const Grid grid = Grid::of_planet(*terrain.world().grid.planet, 257);
  const Raster map = terrain.heights().read(grid, grid.whole());
  for (int k = 0; places.size() < 10; ++k) {
    const auto c = Index(mix(1, k) % 256);
    const auto r = Index(mix(2, k) % 128);
    if (map(c, r) > 100) places.push_back(grid.position(c, r));
  }
  return places;
}

}  // namespace

void living_planet_topic() {
  constexpr int kMetreLevel = 17;  // 1.2 m between vertices.
  std::optional<Terrain> planet;
  std::optional<TileCache> cache;
  const double orbit = wall_seconds([&] {
    cache.emplace(TileMaker(planet.emplace(terrain_of(kPlanet))));
    keep(select_tiles(*cache, Camera::over(cache->tiling(), {20, 10}, 2e7, 0, -90)).tolerance);
  });
  const std::vector<Vec2> places = places_on(*planet);

  // It comes before the rest, so that the process's peak is its own.
  constexpr int kFrames = 48;
  const double descent = wall_seconds([&] {
    const Vec2 place = places.back();
    const double ground = cache->maker().ground_height(place);
    for (int frame = 0; frame <= kFrames; ++frame) {
      const double clearance = 2e7 * std::pow(1e-7, double(frame) / kFrames);
      const double pitch = clearance > 1e5 ? -90 : -15;
      keep(select_tiles(*cache, Camera::over(cache->tiling(), place, ground + clearance, 40, pitch)).tolerance);
    }
  });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);

  Range tile;
  for (const Vec2 place : std::span(places).first(places.size() - 1)) {
    const double seconds =
        wall_seconds([&] { keep(cache->maker().make(cache->tiling().tile_at(place, kMetreLevel)).center.x); });
    tile.include({seconds, seconds});
  }
  double unit = HUGE_VAL;
  for (int run = 0; run < 3; ++run) {
    unit = std::min(unit, wall_seconds([] {
                      const Terrain flat = terrain_of(kEroded);
                      keep(flat.heights().statistics(flat.world().grid, flat.world().grid.whole()).sum);
                    }));
  }
  fmt::print("the default erode at 1025²: {:.2f} s\n", unit);
  fmt::print("from loading to the first view from orbit: {:.2f} s, {:.1f} of those\n", orbit, orbit / unit);
  fmt::print("then a first tile at 1.2 m, at {} places: {:.2f} to {:.2f} s, at most {:.1f} of those\n",
             places.size() - 1, tile.low, tile.high, tile.high / unit);
  fmt::print("a descent from 20,000 km to 2 m in {} settled frames: {:.1f} s, and {} MB at most\n", kFrames, descent,
             usage.ru_maxrss / 1024);
}

}  // namespace esker::bench
