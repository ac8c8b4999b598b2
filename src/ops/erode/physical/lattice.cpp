#include "ops/erode/physical/lattice.h"

#include <array>

#include "ops/erode/physical/patch.h"

namespace esker::erosion::physical {

Window Lattice::window_of(TileAddress tile) const {
  const Window square{tile.column * kTileSide, tile.row * kTileSide, kTileSide, kTileSide};
  return domain ? overlap(square, domain_at(tile.level)) : square;
}

Window Lattice::clamped(int level, const Window& window) const {
  if (!has_edge()) return window;
  const Window all = domain_at(level);
  const auto column = [&](Index index) { return std::clamp(index, all.column, all.end_column() - 1); };
  const auto row = [&](Index index) { return std::clamp(index, all.row, all.end_row() - 1); };
  const Index west = column(window.column);
  const Index north = row(window.row);
  return {west, north, column(window.end_column() - 1) - west + 1, row(window.end_row() - 1) - north + 1};
}

std::vector<Lattice::Piece> Lattice::pieces(int level, const Window& window) const {
  // Along one axis: each tile, and its shift.
  const auto runs = [&](Index start, Index end, Index period) {
    std::vector<std::pair<Index, Index>> found;
    while (start < end) {
      const Index shift = first.wrap ? floor_div(start, period) * period : 0;
      const Index tile = floor_div(start - shift, kTileSide);
      found.emplace_back(tile, shift);
      start = shift + (first.wrap ? std::min((tile + 1) * kTileSide, period) : (tile + 1) * kTileSide);
    }
    return found;
  };
  const Window part = clamped(level, window);
  const Grid whole = grid(level);
  std::vector<Piece> all;
  for (const auto& [row, south] : runs(part.row, part.end_row(), whole.rows - 1)) {
    for (const auto& [column, east] : runs(part.column, part.end_column(), whole.columns - 1)) {
      all.push_back({{level, column, row}, {east, south}});
    }
  }
  return all;
}

void Lattice::mark_edge(int level, const Window& window, Outlets& outlets) const {
  if (!has_edge()) return;
  const Window inner = domain_at(level).grown({-1, -1});
  if (inner.contains(window)) return;
  for (Index r = 0, i = 0; r < window.height; ++r) {
    for (Index c = 0; c < window.width; ++c, ++i) {
      if (!inner.contains({window.column + c, window.row + r, 1, 1})) outlets[i] = 1;
    }
  }
}

Plane Lattice::draws(int level, const Window& window, Purpose purpose, int variant) const {
  const Grid whole = grid(level);
  const auto home = [&](Index index, Index period) { return first.wrap ? floor_mod(index, period) : index; };
  std::vector<std::uint32_t> columns(window.width);
  for (Index c = 0; c < window.width; ++c) columns[c] = std::uint32_t(home(window.column + c, whole.columns - 1));
  const Hash key = mix(seed, level, int(purpose), variant);
  Plane result(shape_of(window));
  result.shape().each_row([&](Cell y) {
    const auto row_key = std::uint32_t(mix(key, home(window.row + y, whole.rows - 1)));
    const std::uint32_t* column = columns.data();
    float* out = result.data() + y * window.width;
    const Index width = window.width;
#pragma omp simd
    for (Index c = 0; c < width; ++c) out[c] = float(std::int32_t(shuffled(column[c], row_key) >> 8)) * 0x1p-24F;
  });
  return result;
}

Plane Lattice::grain(int level, const Window& window, Purpose purpose, int blurs) const {
  // Each pass of the binomial blur shrinks the deviation, which starts at the root of 1/12.
  constexpr std::array kGains{3.464F, 9.238F, 12.67F, 15.36F};
  const Window wide = window.grown({blurs, blurs});
  Plane result = cropped(blurred(draws(level, wide, purpose), blurs), wide, window);
  result.shape().each_cell(
      [value = result.data(), gain = kGains.at(blurs)](Index i) { value[i] = gain * (value[i] - 0.5F); });
  return result;
}

}  // namespace esker::erosion::physical
