// Erosion against fastscapelib-fortran, which $ESKER_BENCH_PYTHON must be able to import.
#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "bench.h"
#include "engine/terrain.h"
#include "ops/erode/multigrid.h"
#include "ops/registry.h"
#include "recipe/load.h"

namespace esker::bench {
namespace {

constexpr Index kSide = 1025;
constexpr auto kInput = "world.size = 16000\n[[layer]]\nop = 'noise'\nwavelength = 8000\namplitude = 1500\n";

// Single-direction routing, accumulation and stream power, with no diffusion or deposition: its cheapest step. It
// starts from a drained cone, so that it has few pits to resolve. Prints the fastest step's processor seconds.
constexpr auto kPeer = R"(
import time, numpy as np, fastscapelib_fortran as fs
n = 1025
fs.fastscape_init(); fs.fastscape_set_nx_ny(n, n); fs.fastscape_setup()
fs.fastscape_set_xl_yl(16000, 16000); fs.fastscape_set_dt(1e4); fs.fastscape_set_bc(1111)
y, x = np.mgrid[0:n, 0:n]
fs.fastscape_init_h((1500 - 2 * np.hypot(x - 512, y - 512) + np.random.default_rng(1).random((n, n))).ravel())
fs.fastscape_set_erosional_parameters(np.full(n * n, 1e-5), -1, 0.4, 1, np.zeros(n * n), -1, 0, 0, -2)
def step():
    start = time.process_time()
    fs.flowroutingsingleflowdirection(); fs.flowaccumulationsingleflowdirection(); fs.streampowerlawsingleflowdirection()
    return time.process_time() - start
print(min(step() for _ in range(6)))
)";

std::optional<double> peer_step_seconds() {
  if (std::getenv("ESKER_BENCH_PYTHON") == nullptr) return {};
  FILE* pipe = popen(fmt::format("\"$ESKER_BENCH_PYTHON\" -c '{}'", kPeer).c_str(), "r");
  double seconds = 0;
  const bool read = pipe != nullptr && std::fscanf(pipe, "%lf", &seconds) == 1;
  return pipe != nullptr && pclose(pipe) == 0 && read ? std::optional(seconds) : std::nullopt;
}

Terrain load(const std::string& toml) { return {parse_recipe(toml, "bench", {}), ops::registry()}; }

// On land that has been eroded already, as all but the first steps find it.
double step_seconds() {
  const Terrain input = load(kInput);
  const erosion::Landscape landscape{
      .coarsest = {input.world().grid.extent, 65, 65}, .range = 16000, .base = -750, .relief = 1500};
  const auto given = [&](const Grid& grid) { return erosion::Given{input.heights().read(grid, grid.whole())}; };
  erosion::Land land = erosion::run_multigrid(landscape, 4, given, {});
  const erosion::Plane lifted = erosion::blurred(land.heights);
  erosion::StreamPower rivers(lifted.shape(), 1, landscape.talus_slope());
  return seconds_for([&] { rivers.step(land.heights, lifted, land.forcing(), {}); });
}

double whole_seconds_on_two_threads() {
  double best = std::numeric_limits<double>::infinity();
  with_threads(2, [&] {
    for (int run = 0; run < 3; ++run) {
      const auto start = std::chrono::steady_clock::now();
      const Terrain terrain = load(std::string(kInput) + "[[layer]]\nop = 'erode'");
      keep(terrain.heights().statistics(terrain.world().grid, terrain.world().grid.whole()).sum);
      best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  });
  return best;
}

}  // namespace

void erosion_topic() {
  constexpr double kNanosecondsACell = 1e9 / (kSide * kSide);
  const double step = step_seconds();
  const double whole = whole_seconds_on_two_threads();
  fmt::print("{0} x {0} samples\none step of routing, accumulating and eroding, one thread: {1:.1f} ns a cell\n", kSide,
             step * kNanosecondsACell);
  fmt::print("all of the default erode, two threads, by the clock: {:.2f} s\n", whole);
  if (const auto peer = peer_step_seconds()) {
    fmt::print(
        "fastscapelib's step: {:.1f} ns a cell\nour step is {:.1f} times as fast; all of erode takes {:.1f} of its "
        "steps\n",
        *peer * kNanosecondsACell, *peer / step, whole / *peer);
  } else {
    fmt::print(
        "No ratios: they need conda-forge's fastscapelib-f2py, which ./dev bench installs if it finds micromamba\n");
  }
}

}  // namespace esker::bench
