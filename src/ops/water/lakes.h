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

  Lakes() = default;
  // `smallest` is in square kilometres.
  Lakes(const Flooded& land, double smallest);

  bool empty() const { return levels_.empty(); }
  // Whether a cell is in a lake or on its shore.
  bool claims(Cell i) const { return !empty() && lake_[i] != kNone; }
  Nearby near(Vec2 position) const;

 private:
  static constexpr Cell kNone = -1;

  Grid grid_;
  Cells<Cell> lake_;
  std::vector<float> levels_;
};

}  // namespace esker::hydrology
