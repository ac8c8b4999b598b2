#include "import/reprojection.h"

#include <array>

#include "core/resample.h"

namespace esker::ops {
namespace {

constexpr Index kTaps = 2 * kKernelRadius;
constexpr Index kKnotStep = 8;  // Samples between those that are projected exactly.
constexpr Index kPatchSide = 256;

using Weights = std::array<double, kTaps>;

// Of the samples around a place that is `share` of the way from one to the next.
Weights weights_at(double share) {
  constexpr std::size_t kPhases = 512;
  static const std::vector<Weights> table = [] {
    std::vector<Weights> all(kPhases + 2);
    for (std::size_t phase = 0; phase < all.size(); ++phase) {
      for (Index tap = 0; tap < kTaps; ++tap) {
        all[phase][tap] = interpolation_kernel(double(tap + 1 - kKernelRadius) - double(phase) / kPhases);
      }
    }
    return all;
  }();
  const auto phase = std::size_t(share * kPhases);
  const double rest = share * kPhases - double(phase);
  Weights weights = table[phase];
  for (Index tap = 0; tap < kTaps; ++tap) weights[tap] += (table[phase + 1][tap] - weights[tap]) * rest;
  return weights;
}

Window taps_of(Vec2 index) {
  return {Index(std::floor(index.x)) + 1 - kKernelRadius, Index(std::floor(index.y)) + 1 - kKernelRadius, kTaps, kTaps};
}

float value_at(ConstView samples, Vec2 index) {
  const Weights across = weights_at(index.x - std::floor(index.x));
  const Weights down = weights_at(index.y - std::floor(index.y));
  const ConstView near = samples.crop(taps_of(index));
  Weights columns{};
  for (Index r = 0; r < kTaps; ++r) {
    for (Index c = 0; c < kTaps; ++c) columns[c] += down[r] * near(c, r);
  }
  double sum = 0;
  for (Index c = 0; c < kTaps; ++c) sum += across[c] * columns[c];
  return float(sum);
}

// Where every kKnotStep-th sample of a grid lies in the file.
struct Knots {
  Window window;
  std::vector<Vec2> indices;

  Vec2 at(Index c, Index r) const { return indices[(r - window.row) * window.width + c - window.column]; }

  // Whether straight lines between knots are good near this one: not by a pole, the date line or a projection's edge.
  bool straight(Index c, Index r) const {
    constexpr double kMostBend = 0.008;  // Cells. The error is an eighth of it.
    return length(at(c - 1, r) + at(c + 1, r) - at(c, r) * 2) + length(at(c, r - 1) + at(c, r + 1) - at(c, r) * 2) <
           kMostBend;
  }

  Vec2 between(Index c, Index r, Vec2 share) const {
    const Vec2 north = at(c, r) + (at(c + 1, r) - at(c, r)) * share.x;
    const Vec2 south = at(c, r + 1) + (at(c + 1, r + 1) - at(c, r + 1)) * share.x;
    return north + (south - north) * share.y;
  }
};

void for_each_patch(const Window& window, auto use) {
  for (Index row = window.row; row < window.end_row(); row += kPatchSide) {
    for (Index column = window.column; column < window.end_column(); column += kPatchSide) {
      use(overlap(window, {column, row, kPatchSide, kPatchSide}));
    }
  }
}

}  // namespace

Reprojection::Reprojection(std::shared_ptr<const HeightmapReader> file, ChartedGrid from, Chart world, const Grid& grid)
    : file_(std::move(file)),
      from_(std::move(from)),
      world_(std::move(world)),
      grid_(grid),
      info_{grid.columns, grid.rows, grid.extent, world_.crs()} {}

Reprojection Reprojection::refined(Index times) const {
  return {file_, from_, world_, {grid_.extent, (grid_.columns - 1) * times + 1, (grid_.rows - 1) * times + 1}};
}

void Reprojection::read(View out) const {
  for_each_patch(out.window, [&](const Window& patch) {
    Raster heights(patch);
    interpolate(indices_of(grid_, patch), heights.samples());
    copy(heights.view(), out.crop(patch));
  });
}

void Reprojection::cover(const Grid& grid, View out) const {
  const Vec2 middle{double(from_.grid.columns - 1) / 2, double(from_.grid.rows - 1) / 2};
  const bool laps = from_.lap().has_value();
  for_each_patch(out.window, [&](const Window& patch) {
    Raster covered(patch);
    std::ranges::transform(indices_of(grid, patch), covered.samples().begin(), [&](Vec2 index) {
      const Vec2 away = index - middle;
      return (laps || std::abs(away.x) <= middle.x + 0.5) && std::abs(away.y) <= middle.y + 0.5 ? 1.0F : 0.0F;
    });
    copy(covered.view(), out.crop(patch));
  });
}

void Reprojection::locate(std::span<Vec2> places) const {
  world_.to_degrees(places);
  from_.indices_of(places);
}

// PROJ is slow, so it places knots that are fixed to the grid, and samples only where the map bends between them.
std::vector<Vec2> Reprojection::indices_of(const Grid& grid, const Window& window) const {
  const Index left = floor_div(window.column, kKnotStep);
  const Index top = floor_div(window.row, kKnotStep);
  const Window cells{left, top, ceil_div(window.end_column(), kKnotStep) - left,
                     ceil_div(window.end_row(), kKnotStep) - top};
  Knots knots{{left - 1, top - 1, cells.width + 3, cells.height + 3}};
  for (Index r = knots.window.row; r < knots.window.end_row(); ++r) {
    for (Index c = knots.window.column; c < knots.window.end_column(); ++c) {
      knots.indices.push_back(grid.position(c * kKnotStep, r * kKnotStep));
    }
  }
  locate(knots.indices);

  std::vector<Vec2> indices(window.samples());
  std::vector<Index> bent;
  std::vector<Vec2> places;
  for (Index cell = 0; cell < cells.samples(); ++cell) {
    const Index x = left + cell % cells.width;
    const Index y = top + cell / cells.width;
    const bool straight = knots.straight(x, y) && knots.straight(x + 1, y + 1);
    const Window part = overlap(window, {x * kKnotStep, y * kKnotStep, kKnotStep, kKnotStep});
    for (Index r = part.row; r < part.end_row(); ++r) {
      for (Index c = part.column; c < part.end_column(); ++c) {
        const Index i = (r - window.row) * window.width + c - window.column;
        indices[i] =
            knots.between(x, y, Vec2{double(c - x * kKnotStep), double(r - y * kKnotStep)} * (1.0 / kKnotStep));
        if (straight) continue;
        bent.push_back(i);
        places.push_back(grid.position(c, r));
      }
    }
  }
  locate(places);
  for (std::size_t i = 0; i < bent.size(); ++i) indices[bent[i]] = places[i];
  return indices;
}

void Reprojection::interpolate(std::span<const Vec2> indices, std::span<float> heights) const {
  constexpr Index kMostHeld = 1 << 20;  // Samples.
  constexpr double kFarthest = 1e9;     // Cells.
  const auto is_known = [](Vec2 index) { return std::abs(index.x) < kFarthest && std::abs(index.y) < kFarthest; };
  Window needed;
  for (const Vec2 index : indices) {
    if (is_known(index)) needed = enclosing(needed, taps_of(index));
  }
  if (needed.samples() > kMostHeld) {
    const std::size_t half = indices.size() / 2;
    interpolate(indices.first(half), heights.first(half));
    interpolate(indices.subspan(half), heights.subspan(half));
    return;
  }
  const Raster samples = needed.empty() ? Raster() : source(needed);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    heights[i] = is_known(indices[i]) ? value_at(samples.view(), indices[i]) : kVoid;
  }
}

// Any window of the file's grid, past its edges too.
Raster Reprojection::source(const Window& window) const {
  Raster result(window);
  if (from_.grid.whole().contains(window)) {
    file_->read(result.view());
    return result;
  }
  Raster part;
  const auto read_part = [&](const Window& own) -> ConstView {
    part = Raster(own);
    file_->read(part.view());
    return part.view();
  };
  const std::optional<Index> lap = from_.lap();
  for (Index column = window.column; column < window.end_column();) {
    const Index own = lap ? floor_mod(column, *lap) : column;
    const Index width = std::min(window.end_column() - column, lap ? *lap - own : window.width);
    const View run{&result(column - window.column, 0), window.width, {own, window.row, width, window.height}};
    Resampler{from_.grid, from_.grid, Edges::continued}.apply(read_part, run);
    column += width;
  }
  return result;
}

}  // namespace esker::ops
