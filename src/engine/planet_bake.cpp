#include "engine/planet_bake.h"

#include <array>
#include <utility>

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

}  // namespace

MapReader::MapReader(const Raster& any_map, const Grid& grid, const Window& window) {
  const Metric metric(grid, window);
  rows_.reserve(window.height);
  double longitude = 0;
  for (Index r = 0; r < window.height; ++r) {
    const Vec2 first = metric.place(0, r);
    if (std::exchange(longitude, first.x) != first.x || r == 0) {
      std::vector<Tap>& columns = columns_.emplace_back();
      columns.reserve(window.width);
      for (Index c = 0; c < window.width; ++c) {
        columns.emplace_back((metric.place(c, r).x + 180) / 360 * double(any_map.width() - 1));
      }
    }
    rows_.emplace_back(Tap((90 - first.y) / 180 * double(any_map.height() - 1)), columns_.size() - 1);
  }
}

void MapReader::interpolate(const Raster& map, View out) const {
  constexpr Index kBefore = Interpolant::kBefore;
  constexpr Index kSide = Interpolant::kTaps;
  constexpr Index kLanes = 8;
  // The samples about a cell, less its corner. They are kept from row to row: a lone column by a pole uses the same for
  // many.
  std::array<std::array<float, kLanes>, kSide> near{};
  Window gathered;
  float corner = 0;
  for (Index r = 0; r < out.height(); ++r) {
    const auto& [row, set] = rows_[r];
    float* sample = out.row(r);
    Index known = -1;
    Interpolant::Weights sums{};
    for (const Tap& column : columns_[set]) {
      if (std::exchange(known, column.index) != column.index) {
        const Window taps{known - kBefore, row.index - kBefore, kSide, kSide};
        if (out.width() > 1 && map.window().contains(taps)) {
          gathered = {};
          corner = map(known, row.index);
          sums = Interpolant::down_columns(row.weights, &map.view()(known, row.index), map.width());
        } else {
          if (std::exchange(gathered, taps) != taps) {
            corner = joined(map, known, row.index);
            for (Index i = 0; i < kSide * kSide; ++i) {
              near[i / kSide][i % kSide] = joined(map, taps.column + i % kSide, taps.row + i / kSide) - corner;
            }
          }
          std::array<float, kLanes> lanes{};
          for (Index k = 0; k < kSide; ++k) {
            for (Index c = 0; c < kLanes; ++c) lanes[c] += row.weights[k] * near[k][c];
          }
          std::copy_n(lanes.begin(), kSide, sums.begin());
        }
      }
      *sample++ = corner + Interpolant::along(column.weights, sums);
    }
  }
}

void MapReader::largest(const Raster& map, View out) const {
  for (Index r = 0; r < out.height(); ++r) {
    const auto& [row, set] = rows_[r];
    float* sample = out.row(r);
    Index known = -1;
    float most = 0;
    for (const Tap& column : columns_[set]) {
      if (std::exchange(known, column.index) != column.index) {
        most = std::max({joined(map, known, row.index), joined(map, known + 1, row.index),
                         joined(map, known, row.index + 1), joined(map, known + 1, row.index + 1)});
      }
      *sample++ = most;
    }
  }
}

void interpolate_map(const Raster& map, const Grid& grid, View out) {
  MapReader(map, grid, out.window).interpolate(map, out);
}

void largest_in_map(const Raster& map, const Grid& grid, View out) {
  MapReader(map, grid, out.window).largest(map, out);
}

}  // namespace esker
