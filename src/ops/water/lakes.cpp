#include "ops/water/lakes.h"

namespace esker::hydrology {
namespace {

// The cells under the same sheet of water as `first`, which are marked in `seen`.
std::vector<Cell> hollow_at(const Flooded& land, Cell first, Cells<bool>& seen) {
  std::vector<Cell> cells{first};
  seen[first] = true;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    for (const Cell next : neighbours(land.shape, cells[k])) {
      if (seen[next] || land.level[next] != land.level[first] || !(land.ground[next] < land.level[next])) continue;
      seen[next] = true;
      cells.push_back(next);
    }
  }
  return cells;
}

}  // namespace

Lakes::Lakes(const Flooded& land, double smallest) : grid_(land.grid), lake_(land.shape, kNone) {
  const double least_depth = land.relief.span() / 2000;  // On average. A shallower hollow is a flaw in a plain.
  Cells<bool> seen(land.shape, false);
  std::vector<Cell> wet;
  for (Cell i = 0; i < land.shape.cells(); ++i) {
    if (seen[i] || land.outlets[i] != 0 || !(land.ground[i] < land.level[i])) continue;
    const std::vector<Cell> cells = hollow_at(land, i, seen);
    const auto count = double(cells.size());
    double depths = 0;
    for (const Cell each : cells) depths += land.level[each] - land.ground[each];
    if (count * land.cell_area() < smallest || depths < least_depth * count) continue;
    for (const Cell each : cells) lake_[each] = Cell(levels_.size());
    levels_.push_back(land.level[i]);
    wet.insert(wet.end(), cells.begin(), cells.end());
  }
  for (const Cell i : wet) {
    for (const Cell shore : neighbours(land.shape, i)) {
      if (lake_[shore] == kNone) lake_[shore] = lake_[i];
    }
  }
}

Lakes::Span Lakes::span(double index, Cell count) const {
  const bool wrap = lake_.shape().wrap;
  if (!wrap) index = std::clamp(index, 0.0, count - 1.0);
  const double whole = std::floor(index);
  const auto first = Cell(wrap ? floor_mod(Index(whole), count) : Index(whole));
  return {first, first + 1 < count ? first + 1 : 0, index - whole};
}

Lakes::Nearby Lakes::near(const Span& x, const Span& y) const {
  const Shape& shape = lake_.shape();
  const std::array corners{lake_[y.first * shape.width + x.first], lake_[y.first * shape.width + x.second],
                           lake_[y.second * shape.width + x.first], lake_[y.second * shape.width + x.second]};
  if ((corners[0] & corners[1] & corners[2] & corners[3]) == kNone) return {};
  const std::array weights{(1 - x.along) * (1 - y.along), x.along * (1 - y.along), (1 - x.along) * y.along,
                           x.along * y.along};
  Nearby best;
  for (const Cell lake : corners) {
    if (lake == kNone) continue;
    double share = 0;
    for (std::size_t k = 0; k < corners.size(); ++k) share += corners[k] == lake ? weights[k] : 0;
    if (share > best.share) best = {levels_[lake], share};
  }
  return best;
}

}  // namespace esker::hydrology
