// A surface at single points. Each cell of a grid is two triangles, cut from its north-west corner to its south-east.
#pragma once

#include <array>

#include "core/cache.h"
#include "engine/plan.h"
#include "engine/surface.h"

namespace esker {

// Three samples of a grid, and how much each counts at some point.
struct Corner {
  Index column = 0;
  Index row = 0;
  double weight = 0;
};
using Facet = std::array<Corner, 3>;

// A point on a grid: a cell's north-west sample, and the shares of that cell to the east and the south.
struct Spot {
  Index column = 0;
  Index row = 0;
  double east = 0;
  double south = 0;

  // From a fractional column and row. What is within `slack` cells of a triangle's side is on that side.
  static Spot at(Vec2 place, double slack);
  // Counter-clockwise from above.
  Facet facet() const;
};

// By the column and row of the grid, not of the view.
inline float sample_at(ConstView samples, Index column, Index row) {
  return samples(column - samples.window.column, row - samples.window.row);
}

// A corner of no weight is not read, so a void spoils only the triangles that it is in.
double blend(ConstView samples, const Facet& facet);

// Keeps the blocks that were used last. Safe to share among threads, and no result depends on what it has kept.
class Sampler {
 public:
  // A square of cells. It has their samples, and one more all round.
  struct Block {
    Raster samples;
    Range range;  // Of those that are not void.
  };
  using BlockPointer = std::shared_ptr<const Block>;

  // Makes any bake that the surface needs.
  Sampler(Surface surface, const Grid& grid, const Progress& progress);

  const Grid& grid() const { return grid_; }
  // Whether the surface ends at the grid's edges.
  bool bounded() const { return !grid_.planet && surface_.node()->bounded != nullptr; }
  Index block_cells() const { return block_cells_; }

  // How many cells rounding may move a position near this one.
  double slack(Vec2 point) const;
  // Throws an InputError if the surface has no such point. `number` is its place in a list, for the message.
  Spot locate(Vec2 point, std::optional<Index> number = {}) const;

  // The one that a cell is in.
  BlockPointer block(Index column, Index row, const Progress& progress) const;

  // Calls `use` for each point, in parallel, with the samples of its cell and one more all round. Checks all first.
  void visit(Index count, const std::function<Vec2(Index)>& point,
             const std::function<void(Index, const Spot&, ConstView)>& use, const Progress& progress) const;

 private:
  // Blocks are dealt among many small caches, so that threads seldom wait for one lock.
  static constexpr std::size_t kWays = 8;
  struct alignas(64) Shard {
    Cache<std::pair<Index, Index>, Block> blocks{kWays};
  };

  std::optional<Spot> find(Vec2 point) const;
  BlockPointer kept_block(Index column, Index row) const;
  Window block_window(Index column, Index row) const;
  Shard& shard_for(const Window& window) const;
  Raster read(const Window& window, const Progress& progress) const;

  Surface surface_;
  Grid grid_;
  Plan plan_;
  Index block_cells_;
  mutable std::vector<Shard> shards_;
};

}  // namespace esker
