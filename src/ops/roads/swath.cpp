#include "ops/roads/swath.h"

#include "core/maths.h"
#include "ops/shapes/patch.h"

namespace esker::roads {

Swath::Swath(const Surface& surface, const Grid& grid, Index halo, std::span<const Vec2> places, double margin,
             const Progress& progress)
    : grid_(grid), samples_(places.size()) {
  constexpr double kWidestMargin = 8;  // Cells.
  constexpr Index kWidestLook = 1024;
  const Vec2 half{std::min(margin, kWidestMargin * grid.spacing().x),
                  std::min(margin, kWidestMargin * grid.spacing().y)};
  const auto window_of = [&](std::size_t i) {
    return shapes::window_around(grid, shapes::Box::around(places[i], half));
  };
  // The cost for each metre of line, (side + 2 halo)^2 / side, is least at twice the halo.
  const Index side = std::clamp(2 * halo, kLeastLook, kWidestLook);
  for (std::size_t first = 0, end = 0; first < places.size(); first = end) {
    Window look = window_of(first);
    for (end = first + 1; end < places.size(); ++end) {
      const Window wider = enclosing(look, window_of(end));
      if (std::max(wider.width, wider.height) > side) break;
      look = wider;
    }
    const Raster read = surface.read(grid, look, progress);
    for (std::size_t i = first; i < end; ++i) {
      samples_[i] = Raster(window_of(i));
      copy(read.view().crop(samples_[i].window()), samples_[i].view());
    }
  }
}

Swath::Spot Swath::spot(std::size_t place, Vec2 at) const {
  const Window& held = samples_[place].window();
  const double column = std::clamp(grid_.column_at(at.x), double(held.column), double(held.end_column() - 1));
  const double row = std::clamp(grid_.row_at(at.y), double(held.row), double(held.end_row() - 1));
  const Window cell{std::min(Index(std::floor(column)), held.end_column() - 2),
                    std::min(Index(std::floor(row)), held.end_row() - 2), 2, 2};
  return {around(place).crop(cell), column - double(cell.column), row - double(cell.row)};
}

double Swath::height(std::size_t place, Vec2 at) const {
  const Spot s = spot(place, at);
  const auto along = [&](Index r) { return maths::lerp<double>(s.cell(0, r), s.cell(1, r), s.east); };
  return maths::lerp(along(0), along(1), s.south);
}

Vec2 Swath::gradient(std::size_t place, Vec2 at) const {
  const auto [z, east, south] = spot(place, at);
  return {maths::lerp<double>(z(1, 0) - z(0, 0), z(1, 1) - z(0, 1), south) / grid_.spacing().x,
          maths::lerp<double>(z(0, 0) - z(0, 1), z(1, 0) - z(1, 1), east) / grid_.spacing().y};
}

}  // namespace esker::roads
