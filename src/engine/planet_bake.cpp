#include "engine/planet_bake.h"

#include <array>

#include "core/interpolant.h"
#include "core/metric.h"

namespace esker {
namespace {

float joined(const Raster& map, Index column, Index row) {
  const Index turn = map.width() - 1;
  const Index south = map.height() - 1;
  const Index round = floor_mod(row, 2 * south);
  return round <= south ? map(floor_mod(column, turn), round)
                        : map(floor_mod(column + turn / 2, turn), 2 * south - round);
}

// Sets each sample to value(the column and row of its cell in `map`, its place in that cell).
void each_cell(const Raster& map, const Grid& grid, View out, auto value) {
  const Metric metric(grid, out.window);
  for (Index r = 0; r < out.height(); ++r) {
    for (Index c = 0; c < out.width(); ++c) {
      const Vec2 degrees = metric.place(c, r);
      const double column = (degrees.x + 180) / 360 * double(map.width() - 1);
      const double row = (90 - degrees.y) / 180 * double(map.height() - 1);
      out(c, r) = value(Index(column), Index(row), Vec2{column - double(Index(column)), row - double(Index(row))});
    }
  }
}

}  // namespace

void interpolate_map(const Raster& map, const Grid& grid, View out) {
  constexpr Index kBefore = Interpolant::kBefore;
  constexpr Index kSide = Interpolant::kApron + 1;
  each_cell(map, grid, out, [&](Index column, Index row, Vec2 share) {
    const Window taps{column - kBefore, row - kBefore, kSide, kSide};
    if (map.window().contains(taps)) return Interpolant(share)(&map.view()(column, row), map.width());
    std::array<float, kSide * kSide> near{};
    for (Index i = 0; i < kSide * kSide; ++i) near[i] = joined(map, taps.column + i % kSide, taps.row + i / kSide);
    return Interpolant(share)(&near[kBefore * kSide + kBefore], kSide);
  });
}

void largest_in_map(const Raster& map, const Grid& grid, View out) {
  each_cell(map, grid, out, [&](Index column, Index row, Vec2 /*share*/) {
    return std::max({joined(map, column, row), joined(map, column + 1, row), joined(map, column, row + 1),
                     joined(map, column + 1, row + 1)});
  });
}

}  // namespace esker
