#include "render/map_grid.h"

namespace esker {
namespace {

struct Axis {
  Index worlds = 1;  // How many of the world's sides the grid spans.
  Index cells = 1;   // Of the grid.
  Index first = 0;
  Index pixels = 1;
};

// `first` and `shown` count the world's cells; `pixels` is what `shown` comes to, unrounded.
Axis axis_of(Index world_cells, Index first, Index shown, double pixels) {
  const Index worlds = ceil_div(shown, world_cells);
  const auto spanned = double(worlds * world_cells);
  const Index cells = std::max<Index>(std::llround(pixels * spanned / double(shown)), 1);
  return {worlds, cells, std::llround(double(first) / spanned * double(cells)),
          std::max<Index>(std::llround(pixels), 1)};
}

// A window that is in the world stays in it, however its edges round.
Index first_within(const Axis& axis, bool inside) {
  return inside ? std::max<Index>(std::min(axis.first, axis.cells - axis.pixels), 0) : axis.first;
}

}  // namespace

MapGrid map_grid(const Grid& world, const Window& window, Index size) {
  // A single column or row of samples is shown one cell wide.
  const Index columns = std::max<Index>(window.width - 1, 1);
  const Index rows = std::max<Index>(window.height - 1, 1);
  const Vec2 ground{double(columns) * world.spacing().x, double(rows) * world.spacing().y};
  const Vec2 pixels = ground * (double(size) / std::max(ground.x, ground.y));
  const Axis east = axis_of(world.columns - 1, window.column, columns, pixels.x);
  const Axis south = axis_of(world.rows - 1, window.row, rows, pixels.y);

  // Indices count from the north-west corner, so that is the one to keep.
  Extent extent = world.extent;
  extent.origin.y -= extent.size.y * double(south.worlds - 1);
  extent.size = {extent.size.x * double(east.worlds), extent.size.y * double(south.worlds)};

  const bool inside = world.whole().contains(window);
  return {{extent, east.cells + 1, south.cells + 1, world.wrap},
          {first_within(east, inside), first_within(south, inside), east.pixels + 1, south.pixels + 1}};
}

}  // namespace esker
