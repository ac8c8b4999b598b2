// The ground beneath a waterway, as its design reads it: on grids that follow from the drawing, never from the output.
#pragma once

#include "engine/sampler.h"
#include "ops/water/drawn/design.h"

namespace esker::drawn {

class Land {
 public:
  using Cell = std::int32_t;

  // `drawn` holds the drawing, and `step` is the metres between its stations.
  Land(const Brief& brief, const Plot& plot, const Box& drawn, double step, const Progress& progress);

  // As finely as the stations lie. A void is NaN.
  std::vector<double> heights(std::span<const Vec2> points) const;
  bool is_in_world(Vec2 point) const;

  // The rest is of a coarse map of all the country round.
  double spacing() const { return std::max(step_.x, step_.y); }
  double relief() const { return relief_; }
  Cell cells() const { return Cell(map_.samples().size()); }
  Cell cell_at(Vec2 point) const;
  Vec2 position(Cell cell) const;
  float ground(Cell cell) const { return map_.samples()[cell]; }
  double ground(Vec2 point) const;
  bool on_edge(Cell cell) const;
  // The cell itself too.
  void each_about(Cell cell, auto visit) const {
    const Index width = map_.width();
    const Index row = cell / width;
    for (Index r = std::max<Index>(row - 1, 0); r <= std::min(row + 1, map_.height() - 1); ++r) {
      for (Index c = std::max<Index>(cell % width - 1, 0); c <= std::min(cell % width + 1, width - 1); ++c) {
        visit(Cell(r * width + c));
      }
    }
  }
  // The square kilometres that drain to each of `count` sinks. `sinks` has each cell's, or -1.
  std::vector<double> catchments(std::span<const std::int32_t> sinks, std::size_t count) const;

 private:
  const Brief& brief_;
  const Plot& plot_;
  const Progress& progress_;
  Sampler sampler_;
  Raster map_;
  Vec2 corner_;  // Its north-west one.
  Vec2 step_;
  double relief_ = 0;
};

}  // namespace esker::drawn
