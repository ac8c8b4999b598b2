// Small windows of a surface whose halos are far wider than they are, as past an erosion's bake.
#pragma once

#include "core/cache.h"
#include "engine/blocks.h"

namespace esker::api {

// The first small window in a square of the grid is made alone. A second suggests streaming, so the whole square is
// made, with one halo for all, and kept. Safe from many threads.
class Neighbourhoods {
 public:
  static bool suits(const Plan& plan) { return plan.block_side({0, 0, kCells, kCells}) > kCells; }

  void fill(const Plan& plan, const Grid& grid, View out, const Progress& progress) {
    const Window& window = out.window;
    const Window square = overlap(grid.whole(), {floor_div(window.column, kCells) * kCells,
                                                 floor_div(window.row, kCells) * kCells, kCells + 1, kCells + 1});
    const bool small = std::max(window.width, window.height) <= kCells / 2 + 1;
    if (!small || !square.contains(window)) return run_in_blocks(plan, out, progress);
    const Corner corner{square.column, square.row};
    const auto visits = visits_.get(corner, [] { return std::make_shared<const Visits>(); });
    std::shared_ptr<const Raster> samples = squares_.find(corner);
    if (++visits->count == 2 && !samples) {
      const auto made = std::make_shared<Raster>(square);
      run_in_blocks(plan, made->view(), progress);
      squares_.put(corner, samples = made);
    }
    if (!samples) return run_in_blocks(plan, out, progress);  // Rather than wait for another thread.
    copy(samples->view().crop(window), out);
    progress.report("sampling", 1);
  }

 private:
  static constexpr Index kCells = 256;  // Squares share their edges, as chunks do.
  static constexpr std::size_t kMostSquares = 32;

  using Corner = std::pair<Index, Index>;
  struct Visits {
    mutable std::atomic<Index> count = 0;
  };

  Cache<Corner, Visits> visits_{kMostSquares};
  Cache<Corner, Raster> squares_{kMostSquares};
};

}  // namespace esker::api
