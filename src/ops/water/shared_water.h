// The water on the ground beneath a layer. All layers with the same ground, grid and sea share one flood and one
// routing.
#pragma once

#include "engine/op.h"
#include "engine/shared_samples.h"
#include "hydrology/flat_solvers.h"

namespace esker::ops {

// Does no work until it is asked. Safe from many threads.
class SharedWater {
 public:
  // `samples` are along the longer side of the grid, unless a draft has fewer.
  SharedWater(const Setting& setting, int samples, std::optional<double> sea_level,
              hydrology::Hollows hollows = hydrology::Hollows::fill);

  const Grid& grid() const { return grid_; }
  hydrology::Shape shape() const { return hydrology::Shape::of(grid_); }
  // Square kilometres.
  double cell_area() const { return grid_.spacing().x * grid_.spacing().y * 1e-6; }

  std::shared_ptr<const hydrology::Flooded> flooded(const Progress& progress) const;
  // `land` is what `flooded` gave, and `stream` is in cells.
  std::shared_ptr<const hydrology::FlowGraph> routed(const hydrology::Flooded& land, const Progress& progress,
                                                     float stream = hydrology::kUsualStream) const;

  // Shares a measure of this water too. `key` tells it from the others.
  std::shared_ptr<const SharedRaster> measure(Hash key, const std::function<Raster(const hydrology::Flooded&)>& make,
                                              const Progress& progress) const;

 private:
  std::shared_ptr<BakeCache> cache_;
  Surface ground_;
  Grid grid_;
  std::optional<double> sea_level_;
  hydrology::Hollows hollows_;
  Hash key_;
};

}  // namespace esker::ops
