#include "ops/water/runoff.h"

#include "core/executor.h"
#include "hydrology/flat_solvers.h"

namespace esker::ops {

using namespace hydrology;

namespace {

// Each cell, and those whose water reaches it within kFarthestRunoff steps: doubling the steps doubles the count's
// reach.
Cells<Cell> cells_upstream(Cells<Cell> jump) {
  const Cell count = jump.size();
  Cells<Cell> cells(count, 1);
  for (Cell i = 0; i < count; ++i) jump[i] = jump[i] == i ? -1 : jump[i];
  for (Index steps = 1; steps < kFarthestRunoff; steps *= 2) {
    Cells<Cell> more(count);
    Cells<Cell> farther(count);
    std::copy_n(cells.data(), count, more.data());
    for (Cell i = 0; i < count; ++i) {
      farther[i] = jump[i] < 0 ? -1 : jump[jump[i]];
      if (jump[i] >= 0) more[jump[i]] += cells[i];
    }
    cells = std::move(more);
    jump = std::move(farther);
  }
  return cells;
}

// Uniform from 0 to 1, by a sample's place on the grid.
erosion::Plane draws_on(const Grid& grid, const Window& window, Shape shape, int variant) {
  erosion::Plane draws(shape);
  for (Index r = 0; r < window.height; ++r) {
    const auto key = std::uint32_t(mix(variant, grid.wrap ? floor_mod(window.row + r, grid.rows - 1) : window.row + r));
    for (Index c = 0; c < window.width; ++c) {
      const Index column = grid.wrap ? floor_mod(window.column + c, grid.columns - 1) : window.column + c;
      draws[r * window.width + c] = float(shuffled(std::uint32_t(column), key) >> 8) * 0x1p-24F;
    }
  }
  return draws;
}

}  // namespace

erosion::Plane runoff_of(const Block& block, const Channels& channels, Index rim) {
  // Each cell sends all of its water to one of two neighbours, by chance. The mean of a few tries spreads it.
  constexpr int kTries = 3;
  const Executor alone;
  const ExecutorScope scope(alone);
  const Window window = block.out.window.grown({rim, rim});
  const Index halo = kRunoffHalo;
  const Window wide = window.grown({halo, halo});
  const Shape shape{Cell(wide.width), Cell(wide.height)};
  const erosion::Plane ground = erosion::plane_of(block.input.crop(wide), shape);
  const std::vector<Channels::Nearest> rivers = channels.rivers(block.grid, wide, 0);
  const Raster still = channels.still_water(block.grid, wide);
  Outlets ends(shape.cells());
  for (Cell i = 0; i < shape.cells(); ++i) ends[i] = rivers[i].inland < 0 || !(ground[i] > still.samples()[i]) ? 1 : 0;

  erosion::Plane area(Shape{Cell(window.width), Cell(window.height)}, 0);
  const auto each_sample = [&](auto visit) {
    for (Index r = 0; r < window.height; ++r) {
      for (Index c = 0; c < window.width; ++c) visit(area[r * window.width + c], (r + halo) * wide.width + c + halo);
    }
  };
  for (int attempt = 0; attempt < kTries; ++attempt) {
    FlowGraph graph(shape.rows());
    const erosion::Plane draws = draws_on(block.grid, wide, shape, attempt);
    find_receivers(shape, ground, ends, {.draws = draws.data()}, graph);
    const Cells<Cell> cells = cells_upstream(std::move(graph.receiver));
    each_sample([&](float& sum, Index i) { sum += float(cells[i]); });
  }
  const auto share = float(block.grid.spacing().x * block.grid.spacing().y * 1e-6 / kTries);
  each_sample([&](float& sum, Index i) {
    const bool dry = ground[i] > still.samples()[i];
    sum = greater(dry ? sum * share : 0, rivers[i].inland < 0 ? rivers[i].area : 0);
  });
  return area;
}

}  // namespace esker::ops
