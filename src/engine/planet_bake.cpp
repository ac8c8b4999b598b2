#include "engine/planet_bake.h"

#include <array>
#include <utility>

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

// A column or row of the map, and a place between it and the next.
struct Tap {
  explicit Tap(double place) : index(Index(place)), weights(Interpolant::weights(float(place - double(index)))) {}

  Index index;
  Interpolant::Weights weights;
};

// Calls visit(the samples of a row of `out`, its row in `map`, their columns there).
void each_row(const Raster& map, const Grid& grid, View out, auto visit) {
  const Metric metric(grid, out.window);
  std::vector<Tap> columns;
  columns.reserve(out.width());
  for (Index r = 0; r < out.height(); ++r) {
    const Vec2 first = metric.place(0, r);
    // Longitudes change only at a pole.
    if (r == 0 || first.x != metric.place(0, r - 1).x) {
      columns.clear();
      for (Index c = 0; c < out.width(); ++c) {
        columns.emplace_back((metric.place(c, r).x + 180) / 360 * double(map.width() - 1));
      }
    }
    visit(out.row(r), Tap((90 - first.y) / 180 * double(map.height() - 1)), columns);
  }
}

}  // namespace

void interpolate_map(const Raster& map, const Grid& grid, View out) {
  constexpr Index kBefore = Interpolant::kBefore;
  constexpr Index kSide = Interpolant::kTaps;
  std::array<float, kSide * kSide> near{};  // Kept from row to row: a lone column by a pole uses the same for many.
  Window gathered;
  each_row(map, grid, out, [&](float* sample, const Tap& row, std::span<const Tap> columns) {
    Index known = -1;
    float corner = 0;
    Interpolant::Weights sums{};
    for (const Tap& column : columns) {
      if (std::exchange(known, column.index) != column.index) {
        const Window taps{known - kBefore, row.index - kBefore, kSide, kSide};
        if (map.window().contains(taps)) {
          corner = map(known, row.index);
          sums = Interpolant::down_columns(row.weights, &map.view()(known, row.index), map.width());
        } else {
          for (Index i = 0; i < kSide * kSide && taps != gathered; ++i) {
            near[i] = joined(map, taps.column + i % kSide, taps.row + i / kSide);
          }
          gathered = taps;
          corner = near[kBefore * kSide + kBefore];
          sums = Interpolant::down_columns(row.weights, &near[kBefore * kSide + kBefore], kSide);
        }
      }
      *sample++ = corner + Interpolant::along(column.weights, sums);
    }
  });
}

void largest_in_map(const Raster& map, const Grid& grid, View out) {
  each_row(map, grid, out, [&](float* sample, const Tap& row, std::span<const Tap> columns) {
    Index known = -1;
    float largest = 0;
    for (const Tap& column : columns) {
      if (std::exchange(known, column.index) != column.index) {
        largest = std::max({joined(map, known, row.index), joined(map, known + 1, row.index),
                            joined(map, known, row.index + 1), joined(map, known + 1, row.index + 1)});
      }
      *sample++ = largest;
    }
  });
}

}  // namespace esker
