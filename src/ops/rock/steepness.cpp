#include "ops/rock/steepness.h"

#include "engine/charts.h"
#include "ops/filter/smoothing.h"
#include "ops/rock/rows.h"

namespace esker::ops::rocks {
namespace {

constexpr Index kSpread = 11;  // Samples that Ruggedness averages over, each way.

}  // namespace

Reach reach_at_step(const Grid& grid, double step, Halo halo) {
  if (grid.planet) return Reach::local_on(coarsened(chart_grid(grid), step));
  // One lattice serves every grid of an endless world, whatever its extent.
  constexpr Index kCells = 1024;
  const bool is_finer = !grid.wrap && grid.coarsest_spacing() < 0.95 * step;
  const bool suits = std::min(grid.spacing().x, grid.spacing().y) >= 0.95 * step;
  const Grid own = suits      ? grid
                   : is_finer ? Grid{{{}, Vec2{step, step} * kCells}, kCells + 1, kCells + 1}
                              : coarsened(grid, step);
  return own == grid ? Reach::local(halo) : Reach::local_on(own);
}

Reach Coarse::reach(const Grid& grid) const {
  return grid.ground_spacing() < step ? reach_at_step(grid, step, {}) : Reach::point();
}

Reach Ruggedness::reach(const Grid& grid) const { return reach_at_step(grid, step, {kSpread + 3, kSpread + 3}); }

void Ruggedness::apply(const Block& block) const {
  const Scratch slopes(block.out.window.grown({kSpread, kSpread}));
  Steepness{.step = step}.apply({block.grid, slopes.view(), block.input.crop(slopes.view().window)});
  const auto weights = [&](double spacing) { return gaussian_weights(std::clamp(2.4 * step / spacing, 1.0, 2.4)); };
  smooth(slopes.view().crop(block.out.window), weights(block.grid.spacing().x), weights(block.grid.spacing().y),
         block.out);
}

Reach Steepness::reach(const Grid& grid) const { return reach_at_step(grid, step, {3, 3}); }

void Steepness::apply(const Block& block) const {
  const Vec2 cell = block.grid.spacing();
  // A coarser grid has smoothed the ground already.
  const auto blurring = float(std::clamp(2 * step / block.grid.coarsest_spacing() - 1, 0.0, 1.0));
  compute(block.out, [z = block.input, east = float(1 / cell.x), south = float(1 / cell.y), blurring,
                      convex = of_convexity](Index c, Index r) {
    const auto across = [&](Index row) { return z(c + 1, row) - z(c - 1, row); };
    const auto down = [&](Index column) { return z(column, r + 1) - z(column, r - 1); };
    const float wide_x = (z(c + 2, r) - z(c - 2, r) + across(r - 1) + across(r + 1)) / 8;
    const float wide_y = (z(c, r + 2) - z(c, r - 2) + down(c - 1) + down(c + 1)) / 8;
    const float x = east * (wide_x + (1 - 0.7F * blurring) * (across(r) / 2 - wide_x));
    const float y = south * (wide_y + (1 - 0.7F * blurring) * (down(c) / 2 - wide_y));
    const float bulge =
        east * (2 * z(c, r) - z(c - 3, r) - z(c + 3, r)) + south * (2 * z(c, r) - z(c, r - 3) - z(c, r + 3));
    // Beside a void it is 0.
    return between(std::sqrt(x * x + y * y) * (1 + convex * between(bulge / 3, -1, 1)), 0, 3);
  });
}

}  // namespace esker::ops::rocks
