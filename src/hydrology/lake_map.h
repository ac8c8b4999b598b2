// A flat world's lakes, at any position. A grid decides only which ground belongs to each; the shore is wherever the
// full-detail ground crosses the lake's level.
#pragma once

#include "hydrology/lakes.h"
#include "hydrology/shape.h"

namespace esker::hydrology {

class LakeMap {
 public:
  struct Nearby {
    float level = 0;
    double share = 0;  // 1 on a lake and its shore, falling to 0 a cell beyond.
  };

  // A place between two columns of the grid, or two rows.
  struct Span {
    Cell first = 0;
    Cell second = 0;
    double along = 0;
  };

  // `lakes` are on Shape::of(grid), or there are none.
  LakeMap(const Grid& grid, Lakes lakes) : grid_(grid), shape_(Shape::of(grid)), lakes_(std::move(lakes)) {}

  bool empty() const { return lakes_.levels.empty(); }
  std::size_t bytes() const { return lakes_.number.bytes(); }
  // Whether a cell is in a lake or on its shore.
  bool claims(Cell i) const { return !empty() && lakes_.number[i] != Lakes::kNone; }
  Span span_of_x(double x) const { return span(grid_.column_at(x), shape_.width); }
  Span span_of_y(double y) const { return span(grid_.row_at(y), shape_.height); }
  Nearby near(const Span& x, const Span& y) const;
  Nearby near(Vec2 position) const { return near(span_of_x(position.x), span_of_y(position.y)); }

 private:
  Span span(double index, Cell count) const;

  Grid grid_;
  Shape shape_;
  Lakes lakes_;
};

}  // namespace esker::hydrology
