// What each landform adds to the cost of eroded land at 1 m, on one thread.
#include <fmt/format.h>

#include <ctime>

#include "bench.h"
#include "core/parallel.h"
#include "engine/terrain.h"
#include "ops/registry.h"
#include "recipe/load.h"

namespace esker::bench {
namespace {

// Nanoseconds a sample over 2 km of a mountain range, once a preview has made erosion's first level.
double cost_of(std::string_view layers) {
  constexpr Index kSide = 2048;
  const std::string text = fmt::format(R"(world.size = 16384
layer = [{{op = "noise", type = "ridged", wavelength = 12000, amplitude = 2200}}, {{op = "erode", mode = "physical"}}{}])",
                                       layers);
  double least = HUGE_VAL;
  for (int run = 0; run < 3; ++run) {
    with_threads(1, [&] {
      const Terrain terrain(parse_recipe(text, "bench", {}), ops::registry());
      const Extent& world = terrain.world().grid.extent;
      keep(terrain.heights().statistics(Grid::with_resolution(world, 33), {0, 0, 33, 33}).sum);
      const std::clock_t start = std::clock();
      keep(terrain.heights().statistics(Grid::with_resolution(world, 16385), {7000, 7000, kSide, kSide}).sum);
      least = std::min(least, double(std::clock() - start) / CLOCKS_PER_SEC);
    });
  }
  return least * 1e9 / (kSide * kSide);
}

}  // namespace

void ground_topic() {
  const double eroded = cost_of("");
  fmt::print("eroded land at 1 m: {:.0f} ns a sample\n", eroded);
  for (const char* layers :
       {", {op = 'strata'}, {op = 'rock'}", ", {op = 'strata'}", ", {op = 'rock'}", ", {op = 'rivers'}"}) {
    fmt::print("{:32} adds {:.2f} of that\n", layers + 2, cost_of(layers) / eroded - 1);
  }
}

}  // namespace esker::bench
