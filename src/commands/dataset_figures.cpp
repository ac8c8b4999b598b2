#include "commands/dataset_figures.h"

#include "core/maths.h"

namespace esker::api {
namespace {

// Metres from a sample's western neighbour to its eastern one, and from its northern to its southern.
Vec2 spans_at(const Grid& grid, Index row) {
  if (!grid.planet) return grid.spacing() * 2;
  const Vec2 step = grid.planet->parallel(grid.latitude(row - 1)) - grid.planet->parallel(grid.latitude(row + 1));
  const double radius = grid.planet->parallel(grid.latitude(row)).x;
  return {radius * 2 * grid.spacing().x * (maths::kPi / 180), std::sqrt(step.x * step.x + step.y * step.y)};
}

}  // namespace

void FigureAccumulator::add(ConstView band) {
  statistics_.include(statistics_of(band));
  for (Index r = 0; r < band.height(); ++r) add_row(band.row(r));
}

void FigureAccumulator::add_row(const float* south) {
  const Index width = window_.width;
  for (const Index row : {(window_.height - 1) / 2, window_.height / 2}) {
    if (row == rows_) center_ += (double(south[(width - 1) / 2]) + south[width / 2]) / 4;
  }
  if (rows_ >= 2) {
    const Vec2 spans = spans_at(grid_, window_.row + rows_ - 1);
    const Vec2 scale{0.25 / spans.x, 0.25 / spans.y};
    const float* north = north_.data();
    const float* middle = middle_.data();
    double steepest = steepest_;
    for (Index c = 1; c + 1 < width; ++c) {
      const auto across = [c](const float* row) { return double(row[c + 1]) - row[c - 1]; };
      const auto along = [&](Index column) { return double(north[column]) - south[column]; };
      const double east = (across(north) + 2 * across(middle) + across(south)) * scale.x;
      const double up = (along(c - 1) + 2 * along(c) + along(c + 1)) * scale.y;
      const double squared = east * east + up * up;
      if (squared > steepest && !std::isnan(middle[c])) steepest = squared;
    }
    steepest_ = steepest;
  }
  std::swap(north_, middle_);
  middle_.assign(south, south + width);
  ++rows_;
}

Figures FigureAccumulator::figures() const {
  if (statistics_.valid == 0) return {};
  return {float(statistics_.range.low), float(statistics_.range.high),
          steepest_ < 0 ? kVoid : float(maths::degrees(maths::atan2(std::sqrt(steepest_), 1))), float(center_)};
}

}  // namespace esker::api
