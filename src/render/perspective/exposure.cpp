#include "render/perspective/exposure.h"

#include <array>

#include "core/parallel.h"

namespace esker::perspective {
namespace {

// The heights below which all of the sun is hidden, and some of it.
struct Shadow {
  float full = -1e30F;
  float partial = -1e30F;
  float penumbra = 0;  // Its depth below `partial`, which grows with the distance from what casts it.
};

// Raises each of a row's `horizons` to the slope up to the sample that is `east` and `south` of it.
void look_at(const Raster& heights, float floor, Index row, Index east, Index south, std::span<float> horizons) {
  if (row + south < 0 || row + south >= heights.height()) return;
  const float* here = heights.view().row(row);
  const float* there = heights.view().row(row + south);
  const auto nearness = float(1 / length(Vec2{double(east), double(south)}));
  const Index end = heights.width() - std::max<Index>(east, 0);
  for (Index c = std::max<Index>(-east, 0); c < end; ++c) {
    const float slope = (there[c + east] - (here[c] > floor ? here[c] : floor)) * nearness;
    horizons[c] = slope > horizons[c] ? slope : horizons[c];
  }
}

}  // namespace

// One sweep away from the sun: a sample inherits the shadow of the two neighbours that the sun's ray passes between.
Shares sun_exposure(const Raster& heights, float floor, Vec3 sun, const std::function<float(Vec2)>& outside,
                    bool hard) {
  const double softness = hard ? 0.01 : 0.09;  // The sun's radius, as a share of its slope above the horizon.

  const Index columns = heights.width();
  const Index rows = heights.height();
  const bool sideways = std::abs(sun.x) > std::abs(sun.y);
  const double major = std::max({std::abs(sun.x), std::abs(sun.y), 1e-6});
  const auto diagonal = float(std::min(std::abs(sun.x), std::abs(sun.y)) / major);
  const auto steep_drop = float(sun.z / major * (1 + softness));
  const auto gentle_drop = float(sun.z / major * (1 - softness));

  Shares exposure(columns, rows);
  std::vector<Shadow> before(columns + 1);  // Counted from the sun's side, after one that is off the grid.
  std::vector<Shadow> now(columns + 1);
  for (Index j = 0; j < rows; ++j) {
    const Index row = sun.y < 0 ? j : rows - 1 - j;
    for (Index i = 0; i < columns; ++i) {
      const Index column = sun.x < 0 ? i : columns - 1 - i;
      Shadow straight = sideways ? now[i] : before[i + 1];
      if (outside && (i == 0 || j == 0)) {
        const float shade = outside({double(column), double(row)});
        constexpr float kPenumbra = 4;  // Cells.
        straight = {shade - kPenumbra / 2, shade + kPenumbra / 2, kPenumbra};
      }
      const Shadow slanted = i == 0 || j == 0 ? straight : before[i];
      const float full = straight.full * (1 - diagonal) + (slanted.full * diagonal - steep_drop);
      const float partial = straight.partial * (1 - diagonal) + (slanted.partial * diagonal - gentle_drop);
      const float penumbra =
          straight.penumbra * (1 - diagonal) + (slanted.penumbra * diagonal + steep_drop - gentle_drop);
      const float height = std::max(heights(column, row), floor);
      exposure.set(column, row,
                   height >= partial ? 1
                   : height <= full  ? 0
                                     : smoothstep(partial - penumbra, partial, height));
      now[i + 1] = {std::max(full, height), std::max(partial, height), height >= partial ? 0 : penumbra};
    }
    std::swap(before, now);
  }
  return exposure;
}

// The mean, over eight directions, of the share of the sky's dome that is above the horizon.
Shares sky_exposure(const Raster& heights, float floor, float emphasis) {
  constexpr std::array<std::array<Index, 2>, 8> kDirections{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  const Index columns = heights.width();
  const Index reach = std::max(columns, heights.height()) / 12;

  Shares exposure(columns, heights.height());
  parallel_for(heights.height(), [&](Index row) {
    std::vector<float> hidden(columns);
    std::vector<float> horizons(columns);
    for (const auto& [east, south] : kDirections) {
      std::fill(horizons.begin(), horizons.end(), 0);
      for (Index step = 1; step <= reach; step = 2 * step + 1) {
        look_at(heights, floor, row, east * step, south * step, horizons);
      }
      for (Index c = 0; c < columns; ++c) {
        const float slope = horizons[c] * emphasis;
        hidden[c] += slope / std::sqrt(1 + slope * slope);
      }
    }
    for (Index c = 0; c < columns; ++c) exposure.set(c, row, std::max(0.0F, 1 - hidden[c] / kDirections.size()));
  });
  return exposure;
}

}  // namespace esker::perspective
