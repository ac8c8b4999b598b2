// Routing a mountain road, against the default `erode` that made its mountains.
#include <fmt/format.h>

#include "bench.h"
#include "engine/bake_cache.h"
#include "engine/terrain.h"
#include "ops/registry.h"
#include "recipe/load.h"

namespace esker::bench {
namespace {

double length_of(const Feature& line) {
  const std::vector<Vec3>& points = line.parts[0];
  double sum = 0;
  for (std::size_t i = 1; i < points.size(); ++i) sum += length((points[i] - points[i - 1]).ground());
  return sum;
}

}  // namespace

void roads_topic() {
  fmt::print("seed   road, km   erode, s   routing, s   10 km of it, against erode\n");
  for (int seed = 1; seed <= 3; ++seed) {
    const std::string land = fmt::format(
        "seed = {}\nworld.size = 16000\n[[layer]]\nop = 'noise'\nwavelength = 8000\namplitude = 1500\n"
        "[[layer]]\nop = 'erode'\n",
        seed);
    const auto load = [](const std::string& toml, const std::shared_ptr<BakeCache>& bakes) {
      return Terrain(parse_recipe(toml, "bench", {}), ops::registry(), {}, bakes);
    };
    std::shared_ptr<BakeCache> bakes;
    const double eroding = seconds_for([&] {
      const Terrain terrain = load(land, bakes = std::make_shared<BakeCache>());
      keep(terrain.heights().read(terrain.world().grid, terrain.world().grid.whole())(0, 0));
    });
    // A route is kept by its keys, so each run changes one that the search does not use. The erosion stays baked, and
    // all the ground that the search reads is sampled afresh.
    int run = 0;
    std::optional<Terrain> routed;
    const double routing = seconds_for([&] {
      const std::string road = fmt::format(
          "[[layer]]\nop = 'path'\nroute = true\npoints = [[5000, 5000], [10500, 10500]]\nshoulder = {}\n", 24 + run++);
      routed.emplace(load(land + road, bakes));
    });
    const double metres = length_of(routed->features("path", {})->items[0]);
    fmt::print("{:4} {:10.1f} {:10.2f} {:12.2f} {:8.2f}\n", seed, metres / 1000, eroding, routing,
               routing * 10e3 / metres / eroding);
  }
}

}  // namespace esker::bench
