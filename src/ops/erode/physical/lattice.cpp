#include "ops/erode/physical/lattice.h"

#include <array>

#include "ops/erode/physical/patch.h"
#include "ops/erode/physical/unfolded.h"
#include "ops/planes/faces.h"

namespace esker::erosion::physical {
namespace {

// Cuts a window where a wrapped grid repeats.
std::vector<Sheet> periods_of(const Grid& grid, const Window& window) {
  if (!grid.wrap) return {{window}};
  const Window period = grid.written();
  std::vector<Sheet> all;
  for (Index r = window.row - floor_mod(window.row, period.height); r < window.end_row(); r += period.height) {
    for (Index c = window.column - floor_mod(window.column, period.width); c < window.end_column(); c += period.width) {
      all.push_back({overlap(window, {c, r, period.width, period.height}), {.shift = {-c, -r}}});
    }
  }
  return all;
}

}  // namespace

Window Lattice::window_of(TileAddress tile) const {
  Window square{tile.column * kTileSide, tile.row * kTileSide, kTileSide, kTileSide};
  if (const std::optional<Cube> cube = cube_at(tile.level)) {
    square.width += square.end_column() % cube->side == 0 ? 1 : 0;
    square.height += square.end_row() == cube->side ? 1 : 0;
  }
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
  std::vector<Piece> all;
  const std::optional<Cube> cube = cube_at(level);
  for (const Sheet& sheet : cube ? cube->sheets(window) : periods_of(grid(level), clamped(level, window))) {
    const Window home = sheet.home(sheet.part);
    const Window face = cube ? cube->face(cube->face_at(home.column)) : Window();
    const auto tile = [&](Index index, Index end) {
      return floor_div(cube ? std::min(index, end - 2) : index, kTileSide);
    };
    for (Index r = tile(home.row, face.end_row()); r <= tile(home.end_row() - 1, face.end_row()); ++r) {
      const Index last = tile(home.end_column() - 1, face.end_column());
      for (Index c = tile(home.column, face.end_column()); c <= last; ++c) {
        const TileAddress address{level, c, r};
        all.push_back({{sheet.home.inverse()(overlap(home, window_of(address))), sheet.home}, address});
      }
    }
  }
  return all;
}

Motion Lattice::way_home(int level, Site site) const {
  if (is_planet) return cube_at(level)->way_home(site);
  return periods_of(grid(level), {site.column, site.row, 1, 1}).front().home;
}

Plane Lattice::from_home(int level, const Window& window, const std::function<Plane(const Window&)>& make) const {
  const std::vector<Sheet> sheets = cube_at(level)->sheets(window);
  if (sheets.size() == 1 && sheets[0].home(window) == window) return make(window);
  Plane all(shape_of(window));
  for (const auto& [part, home] : sheets) {
    const Plane kept = make(home(part));
    unfold(view_of(kept, home(part)), home, view_of(all, window).crop(part));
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
  const Hash key = mix(seed, level, int(purpose), variant);
  if (!is_planet) return draws_at_home(level, window, key);
  return from_home(level, window, [&](const Window& home) { return draws_at_home(level, home, key); });
}

Plane Lattice::draws_at_home(int level, const Window& window, Hash key) const {
  const Grid whole = grid(level);
  const auto home = [&](Index index, Index period) { return first.wrap ? floor_mod(index, period) : index; };
  std::vector<std::uint32_t> columns(window.width);
  for (Index c = 0; c < window.width; ++c) columns[c] = std::uint32_t(home(window.column + c, whole.columns - 1));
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
  Plane result = cropped(Unfolded(*this, level, wide).blurred(draws(level, wide, purpose), blurs), wide, window);
  result.shape().each_cell(
      [value = result.data(), gain = kGains.at(blurs)](Index i) { value[i] = gain * (value[i] - 0.5F); });
  return result;
}

}  // namespace esker::erosion::physical
