// A heightmap seen in another coordinate system.
#pragma once

#include "import/chart.h"

namespace esker::ops {

// Interpolates a file on a grid in `world`, which should be about as fine as the file's or finer. Past the file's edges
// its slope continues. A sample's bits depend on the grid and its index, never on the window that is read.
class Reprojection final : public HeightmapReader {
 public:
  Reprojection(std::shared_ptr<const HeightmapReader> file, ChartedGrid from, Chart world, const Grid& grid);

  const HeightmapInfo& info() const override { return info_; }
  void read(View out) const override;

  const Grid& grid() const { return grid_; }
  // The same ground with `times` as many cells a side.
  Reprojection refined(Index times) const;
  // Writes 1 where the file reaches, and 0 elsewhere, on any grid in the world.
  void cover(const Grid& grid, View out) const;

 private:
  void locate(std::span<Vec2> places) const;
  std::vector<Vec2> indices_of(const Grid& grid, const Window& window) const;
  void interpolate(std::span<const Vec2> indices, std::span<float> heights) const;
  Raster source(const Window& window) const;

  std::shared_ptr<const HeightmapReader> file_;
  ChartedGrid from_;
  Chart world_;
  Grid grid_;
  HeightmapInfo info_;
};

}  // namespace esker::ops
