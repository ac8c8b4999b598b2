#include "core/grid.h"

namespace esker {

Grid Grid::with_resolution(const Extent& extent, Index samples, bool wrap) {
  const auto along = [&](double side) {
    return std::max<Index>(std::llround(double(samples - 1) * (side / extent.longer_side())), 1) + 1;
  };
  return {extent, along(extent.size.x), along(extent.size.y), wrap};
}

Grid Grid::of_planet(const Ellipsoid& figure, Index columns) {
  Grid grid = with_resolution({{-180, -90}, {360, 180}}, columns);
  grid.planet = figure;
  return grid;
}

Grid Grid::with_spacing(const Extent& extent, Vec2 spacing, bool wrap) {
  constexpr double kRounding = 1e-6;  // Cells: 0.3 / 0.1 is three cells, whichever way it rounds.
  const auto along = [](double side, double step) {
    return Index(std::clamp(std::ceil(side / step - kRounding), 1.0, 0x1p52)) + 1;
  };
  return {extent, along(extent.size.x, spacing.x), along(extent.size.y, spacing.y), wrap};
}

Extent Grid::extent_of(const Window& window) const {
  const Grid open{extent, columns, rows, false};
  const Vec2 size{extent.size.x * open.share(window.width - 1, columns - 1),
                  extent.size.y * open.share(window.height - 1, rows - 1)};
  return {open.position(window.column, window.end_row() - 1), size};
}

}  // namespace esker
