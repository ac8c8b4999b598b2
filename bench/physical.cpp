// Physical erosion against the full mode, on one thread.
#include <fmt/format.h>
#include <sys/resource.h>

#include <ctime>

#include "bench.h"
#include "core/parallel.h"
#include "engine/terrain.h"
#include "ops/registry.h"
#include "recipe/load.h"

namespace esker::bench {
namespace {

Terrain hills(double size, const std::string& mode) {
  const std::string text = fmt::format(
      "world.size = {}\nlayer = [{{op = 'noise', wavelength = {}, amplitude = {}}}, {{op = 'erode', mode = '{}'}}]",
      size, size / 2, 1500 * std::sqrt(std::sqrt(size / 16000)), mode);
  return {parse_recipe(text, "bench", {}), ops::registry()};
}

Terrain endless() {
  constexpr auto kText = R"(world = {endless = true, sea_level = 0}
layer = [{op = "noise", wavelength = "150 km", amplitude = 5000, base = -1700}, {op = "erode"}])";
  return {parse_recipe(kText, "bench", {}), ops::registry()};
}

double processor_seconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  with_threads(1, work);
  return double(std::clock() - start) / CLOCKS_PER_SEC;
}

// From loading the recipe.
double map_seconds(double size, const std::string& mode, Index side) {
  return processor_seconds([&] {
    const Terrain terrain = hills(size, mode);
    const Grid grid = Grid::with_resolution(terrain.world().grid.extent, side);
    keep(terrain.heights().statistics(grid, grid.whole()).sum);
  });
}

constexpr Index kChunk = 128;  // Cells of a metre.

void read_chunk(const Terrain& terrain, Index column, Index row) {
  const Grid metres{{{}, {1, 1}}};
  keep(terrain.heights().read(metres, {column, row, kChunk + 1, kChunk + 1})(0, 0));
}

// It comes first, so that the process's peak is its own.
void walk() {
  constexpr int kKilometres = 100;
  const Terrain terrain = endless();
  std::vector<double> seconds;
  seconds.reserve(kKilometres);
  for (Index km = 0; km < kKilometres; ++km) {
    seconds.push_back(processor_seconds([&] {
      for (Index x = km * 1000; x < (km + 1) * 1000; x += kChunk) {
        for (const Index aside : {-kChunk, Index(0), kChunk}) read_chunk(terrain, x, x / 3 + aside);
      }
    }));
  }
  const auto median = [&](int first) {
    std::vector<double> some(seconds.begin() + first, seconds.begin() + first + 11);
    std::ranges::sort(some);
    return some[5];
  };
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("a walk of {} km at 1 m, three chunks wide: {} MB at most\n", kKilometres, usage.ru_maxrss / 1024);
  fmt::print("a kilometre of it, the median of 11: {:.0f} ms about the tenth, and {:.0f} ms at the end\n",
             1000 * median(4), 1000 * median(kKilometres - 11));
}

}  // namespace

void physical_topic() {
  constexpr int kRuns = 3;
  walk();
  double unit = HUGE_VAL;
  for (int run = 0; run < kRuns; ++run) unit = std::min(unit, map_seconds(16000, "full", 1025));
  Range cold;
  for (Index place = 0; place < 12; ++place) {
    const double seconds = processor_seconds([&] {
      const auto far = [&](int axis) { return place == 0 ? 0 : Index(1e7 * signed_unit(mix(axis, place))); };
      read_chunk(endless(), far(0), far(1));
    });
    cold.include({seconds, seconds});
  }
  fmt::print("a cold 129² tile at 1 m, at 12 places: {:.2f} to {:.2f} s, at most {:.1f} full erodes at 1025²\n",
             cold.low, cold.high, cold.high / unit);
  for (const double size : {16e3, 1e6}) {
    double physical = HUGE_VAL;
    double full = HUGE_VAL;
    for (int run = 0; run < kRuns; ++run) {
      physical = std::min(physical, map_seconds(size, "physical", 4097));
      full = std::min(full, map_seconds(size, "full", 4097));
    }
    fmt::print("{:4} km at 4097²: {:.0f} ns a sample, {:.2f} times the full mode's\n", size / 1000,
               physical * 1e9 / (4097.0 * 4097), physical / full);
  }
}

}  // namespace esker::bench
