#include "ops/erode/multigrid.h"

#include <array>

#include "core/maths.h"
#include "core/rows.h"
#include "ops/planes/hardness.h"

namespace esker::erosion {
namespace {

constexpr float kLeastSteepness = 0.04F;
constexpr float kMostSteepness = 8.5F;

// Too few to reach a steady state, which would comb the land along the grid's axes.
int steps_on(int level) {
  constexpr std::array kSteps{60, 37, 23, 13, 8, 6};
  return kSteps.at(std::min<std::size_t>(level, kSteps.size() - 1));
}

// Two broad bands of rock, the same on every level, and a fine one of this level's own.
Plane hardness_on(const Landscape& landscape, int level, const Raster& field) {
  constexpr float kContrast = 0.43F;  // Doublings.
  const double cell = landscape.cell(0);
  Plane broad = landscape.noise(1, 0.094 * 2 / cell, Purpose::broad_rock, 0);
  const Plane middle = landscape.noise(1, 0.031 * 2 / cell, Purpose::broad_rock, 1);
  for (Cell i = 0; i < broad.shape().cells(); ++i) broad[i] += 0.7F * middle[i];
  if (level == 0) broad = landscape.noise(0, 0.094 / cell, Purpose::broad_rock, 0);
  for (int finer = 1; finer < level; ++finer) broad = doubled(broad);

  const Plane fine = landscape.noise(level, 4.3, Purpose::rock, level);
  const Plane given = field.samples().empty() ? Plane(fine.shape(), 0.5F) : plane_of(field.view(), fine.shape());
  return per_cell(fine.shape(), [b = broad.data(), f = fine.data(), g = given.data()](Index i) {
    return rough_exp2(kContrast * (b[i] + f[i])) * hardness_factor(g[i]);
  });
}

// All of a Land but its heights and steepness.
Land lay_out(const Landscape& landscape, int level, const Given& given) {
  refuse_voids(given.heights.view());
  const Shape shape = Shape::of(landscape.grid(level));
  Land land{.input = plane_of(given.heights.view(), shape),
            .hardness = hardness_on(landscape, level, given.hardness),
            .outlets = Outlets(shape.cells()),
            .cell = landscape.cell(level)};
  shape.each_row([&](Cell y) {
    for (Cell x = 0, i = y * shape.width; x < shape.width; ++x, ++i) {
      land.input[i] = float((land.input[i] - landscape.base) / landscape.relief);
      land.outlets[i] = shape.on_edge(x, y) || (landscape.has_sea && land.input[i] <= 0) ? 1 : 0;
    }
  });
  if (shape.wrap) land.outlets[std::ranges::min_element(land.input.values()) - land.input.values().begin()] = 1;
  if (!given.rain.samples().empty()) {
    land.rain = plane_of(given.rain.view(), shape);
    shape.each_cell([rain = land.rain.data()](Index i) { rain[i] = between(rain[i], 0, 4); });
  }
  return land;
}

// Levels the sea, and leaves no hollow on land.
void drain(const Landscape& landscape, Land& land) {
  if (landscape.has_sea) {
    constexpr float kShore = 0.001F;  // Reliefs: room for a breach to fall.
    land.heights.shape().each_cell([z = land.heights.data(), input = land.input.data()](Index i) {
      z[i] = input[i] > 0 ? greater(z[i], kShore) : 0;
    });
  }
  breach(land.heights.shape(), land.heights, land.outlets, kLeastDrop);
}

// An edge cell follows the land inside it down, as far as half the input's height. Where a stream leaves, it never
// rises again.
void lower_edges(const Land& land, const FlowGraph& drainage, float sea, Plane& lifted) {
  constexpr float kSteepestOutlet = 1.6F;
  constexpr float kStreamCells = 8;
  const auto [width, height, wrap] = lifted.shape();
  for (Cell y = 0; y < height && !wrap; ++y) {
    for (Cell x = 0; x < width; x += y == 0 || y == height - 1 ? 1 : width - 1) {
      const Cell i = y * width + x;
      if (land.input[i] <= sea) continue;
      const float area = greater(drainage.area[i], 1);
      const float inside = lifted[std::clamp(y, 1, height - 2) * width + std::clamp(x, 1, width - 2)];
      const float slope = lesser(kSteepestOutlet, land.steepness[i] * river_law(area * basins_in_cell(land.cell)));
      const float lowered = greater(inside - slope * land.cell, lesser(land.input[i] / 2, land.heights[i]));
      lifted[i] = area > kStreamCells ? lesser(lowered, land.heights[i]) : lowered;
    }
  }
}

// Keeps the user's large shapes by feedback: where the land is lower than the input, it is lifted and its rivers
// steepen; where higher, the opposite. Soil creep rounds it a little.
void erode_level(const Landscape& landscape, int level, Land& land, const std::function<void()>& after_step) {
  constexpr float kLift = 0.05F;  // Both for each step, and each relief of shortfall.
  constexpr float kSteepening = 0.6F;
  constexpr float kWander = 0.8F;
  const Shape shape = land.heights.shape();
  const float floor = landscape.has_sea ? 0 : -std::numeric_limits<float>::max();
  const float rounding = landscape.creep_cells(level);
  const float creep = lesser(0.2F * rounding * rounding, 1);  // Share of a 3 x 3 blur.
  StreamPower rivers(shape, landscape.strength / (rounding * rounding), landscape.talus_slope());
  Routing routing{.key = std::uint32_t(mix(landscape.seed, int(Purpose::routing), level)),
                  .wander = level < 2 ? kWander : 0};
  Plane lifted(shape);
  Plane shortfall;
  for (int step = 0; step < steps_on(level); ++step, ++routing.draw) {
    if (level < 3 || step % 3 == 0) {  // On fine levels it changes slowly, and costs most.
      shortfall = low_pass(per_cell(shape, [floor, input = land.input.data(), z = land.heights.data()](
                                               Index i) { return greater(input[i], floor) - z[i]; }),
                           level + 2);
    }
    shape.each_around([out = lifted.data(), z = land.heights.data(), steepness = land.steepness.data(),
                       lack = shortfall.data(), input = land.input.data(), floor, creep](Index i, Around at) {
      steepness[i] = between(steepness[i] * (1 + kSteepening * lack[i]), kLeastSteepness, kMostSteepness);
      const float height = z[i] + creep * (soft(z, i, at) - z[i]) + kLift * lack[i];
      out[i] = pick(input[i] > floor, greater(height, lesser(input[i], 0)), 0.0F);
    });
    if (step > 0) lower_edges(land, rivers.graph(), floor, lifted);
    rivers.step(land.heights, lifted, land.forcing(), routing);
    after_step();
  }
}

Land first_level(const Landscape& landscape, const Given& given) {
  constexpr float kStartingSteepness = 0.21F;
  constexpr float kSteepnessPerRelief = 4.8F;  // High ground starts with steeper rivers.
  Land land = lay_out(landscape, 0, given);
  const Shape shape = land.input.shape();
  land.heights = per_cell(shape, [input = land.input.data()](Index i) { return input[i]; });
  land.steepness = per_neighbourhood(shape, [input = land.input.data()](Index i, Around at) {
    return kStartingSteepness + kSteepnessPerRelief * positive(soft(input, i, at));
  });
  drain(landscape, land);
  return land;
}

// Doubles the land through a warp, which bends whatever the grid made straight. Then it roughens the slopes with the
// input's next octave, and with bumps from which gullies can start.
Land next_level(const Landscape& landscape, int level, const Land& coarse, const Given& given) {
  constexpr double kWarpWavelength = 8;  // Cells, as are the next two.
  constexpr float kWarp = 3;
  constexpr double kBumpWavelength = 3.7;
  constexpr float kBumpHeight = 0.7F;  // Rises across one cell.
  constexpr float kFullDetailSlope = 5.3F;
  const float vigour = lesser(landscape.strength, 1);
  const float sharpness = 1 / maths::square(landscape.creep_cells(level));
  Land land = lay_out(landscape, level, given);
  const Shape shape = land.input.shape();
  Plane east = landscape.noise(level, kWarpWavelength, Purpose::warp_east, level);
  Plane south = landscape.noise(level, kWarpWavelength, Purpose::warp_south, level);
  shape.each_cell([e = east.data(), s = south.data(), cells = kWarp * vigour * sharpness](Index i) {
    e[i] *= cells;
    s[i] *= cells;
  });
  const Plane smooth = displaced(coarse.heights, east, south);
  const Plane rise = steepness_of(smooth);
  const Plane known = doubled(coarse.input);
  const Plane bumps = landscape.noise(level, kBumpWavelength, Purpose::bumps, level);
  land.heights =
      per_cell(shape, [z = smooth.data(), rise = rise.data(), input = land.input.data(), known = known.data(),
                       bump = bumps.data(), full = kFullDetailSlope * land.cell, vigour, sharpness](Index i) {
        const float kept = 1 - vigour * (1 - sharpness * ramp(rise[i], 0, full));
        return z[i] + kept * (input[i] - known[i]) + rise[i] * (kBumpHeight * vigour * sharpness) * bump[i];
      });
  land.steepness = doubled(coarse.steepness);
  drain(landscape, land);
  return land;
}

}  // namespace

Land run_multigrid(const Landscape& landscape, int top_level, const std::function<Given(const Grid&)>& given,
                   const Progress& progress) {
  const auto cost_of_step = [](int level) { return double(Index(1) << (2 * level)); };
  double total = 0;
  for (int level = 0; level <= top_level; ++level) total += steps_on(level) * cost_of_step(level);
  double done = 0;
  Land land;
  for (int level = 0; level <= top_level; ++level) {
    const Given here = given(landscape.grid(level));
    land = level == 0 ? first_level(landscape, here) : next_level(landscape, level, land, here);
    erode_level(landscape, level, land, [&] { progress.report("eroding", (done += cost_of_step(level)) / total); });
  }
  return land;
}

}  // namespace esker::erosion
