// Where rain runs, and where it stands, over a whole world.
#pragma once

#include <optional>

#include "ops/erode/flood.h"
#include "ops/erode/flow_order.h"

namespace esker::hydrology {

using erosion::Cell;
using erosion::Cells;
using erosion::Plane;
using erosion::Shape;

// The land with every hollow full. Water leaves by the sea, the edges and voids; failing those, by the lowest cell.
struct Flooded {
  // `heights` covers at least on.written().
  Flooded(const Grid& on, const Raster& heights, std::optional<double> sea_level);

  // Empties every hollow: `level` becomes the ground, with a trench from each one's floor through its rim.
  void drain();

  // Square kilometres.
  double cell_area() const { return grid.spacing().x * grid.spacing().y * 1e-6; }

  Grid grid;
  Shape shape;
  float sea;     // Its level; minus infinity if there is none.
  Range relief;  // Of the ground, voids aside.
  Plane ground;  // A void is as low as the lowest ground, or the sea.
  Plane level;   // The water's surface; on dry land, the ground.
  erosion::Outlets outlets;
  Cells<std::uint8_t> voids;
};

// Leads every cell's water to an outlet, never up `land.level`. It spreads between two neighbours (Tarboton 1997)
// until it is a stream, and from there on keeps to one.
class Watershed {
 public:
  static constexpr float kUsualStream = 100;

  // A stream drains at least `stream` cells.
  explicit Watershed(const Flooded& land, float stream = kUsualStream);

  // Where a stream goes next. An outlet's is itself.
  Cell receiver(Cell i) const { return receiver_[i]; }
  const erosion::FlowOrder& order() const { return order_; }
  // The cells that drain through each one, itself included.
  const Plane& area() const { return area_; }
  // The same, with each cell counting as its `rain`.
  Plane gathered(Plane rain) const;

 private:
  void cross_flats(const Flooded& land);
  void pass_on(Plane& water, Cell i) const;

  Cells<Cell> receiver_;
  Cells<Cell> other_;
  Plane other_share_;
  erosion::FlowOrder order_;
  Plane area_;
};

}  // namespace esker::hydrology
