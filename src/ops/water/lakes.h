// The hollows that are large enough to be lakes. A grid decides only which ground belongs to each; the shore is
// wherever the full-detail ground crosses the lake's level.
#pragma once

#include "ops/water/watershed.h"

namespace esker::hydrology {

class Lakes {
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

  Lakes() = default;
  // `smallest` is in square kilometres.
  Lakes(const Flooded& land, double smallest);

  bool empty() const { return levels_.empty(); }
  // Whether a cell is in a lake or on its shore.
  bool claims(Cell i) const { return !empty() && lake_[i] != kNone; }
  Span span_of_x(double x) const { return span(grid_.column_at(x), lake_.shape().width); }
  Span span_of_y(double y) const { return span(grid_.row_at(y), lake_.shape().height); }
  Nearby near(const Span& x, const Span& y) const;
  Nearby near(Vec2 position) const { return near(span_of_x(position.x), span_of_y(position.y)); }

 private:
  static constexpr Cell kNone = -1;

  Span span(double index, Cell count) const;

  Grid grid_;
  Cells<Cell> lake_;
  std::vector<float> levels_;
};

}  // namespace esker::hydrology
