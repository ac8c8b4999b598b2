// Small windows of a surface whose halos are far wider than they are, as past an erosion's bake.
#pragma once

#include <list>
#include <mutex>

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
    auto [visits, samples] = visit(square);
    if (visits == 2) {
      const auto made = std::make_shared<Raster>(square);
      run_in_blocks(plan, made->view(), progress);
      const std::scoped_lock lock(mutex_);
      latest(square).samples = samples = made;
    }
    if (!samples) return run_in_blocks(plan, out, progress);  // Rather than wait for another thread.
    copy(samples->view().crop(window), out);
    progress.report("sampling", 1);
  }

 private:
  static constexpr Index kCells = 256;  // Squares share their edges, as chunks do.
  static constexpr std::size_t kMostSquares = 32;

  struct Square {
    Window window;
    Index visits = 0;
    std::shared_ptr<const Raster> samples;
  };

  std::pair<Index, std::shared_ptr<const Raster>> visit(const Window& window) {
    const std::scoped_lock lock(mutex_);
    Square& square = latest(window);
    return {++square.visits, square.samples};
  }

  Square& latest(const Window& window) {
    const auto found = std::ranges::find(squares_, window, &Square::window);
    if (found != squares_.end()) {
      squares_.splice(squares_.begin(), squares_, found);
    } else {
      squares_.push_front({window});
      if (squares_.size() > kMostSquares) squares_.pop_back();
    }
    return squares_.front();
  }

  std::mutex mutex_;
  std::list<Square> squares_;  // The latest used first.
};

}  // namespace esker::api
