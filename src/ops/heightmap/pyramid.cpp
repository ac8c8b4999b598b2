#include "ops/heightmap/pyramid.h"

#include <numbers>
#include <utility>

#include "core/resample.h"
#include "ops/heightmap/scattered.h"

namespace esker::planet {
namespace {

constexpr Index kTileSide = 128;
constexpr std::size_t kLevelBytes = 16 << 20;  // For heights, and again for errors.
constexpr Index kFewestCells = 4;

// Result i is the sum of its weights times the samples from firsts[i] on.
struct Taps {
  std::vector<Index> firsts;
  std::vector<std::size_t> starts{0};
  std::vector<double> weights;
  Index low = std::numeric_limits<Index>::max();
  Index end = std::numeric_limits<Index>::min();

  // Averages over `stretch` samples, if that is more than one. `shift` moves the taps and leaves their weights alone.
  void add(double centre, double stretch, Index shift = 0) {
    const bool averages = stretch > 1 + 1e-6;
    const bool on_sample = !averages && std::abs(centre - std::round(centre)) < 1e-9;
    if (!averages) stretch = 1;
    const double radius = on_sample ? 0.5 : kKernelRadius * stretch;
    const Index first = Index(std::floor(centre - radius)) + 1;
    double total = 0;
    for (Index j = first; double(j) < centre + radius; ++j) {
      total += weights.emplace_back(interpolation_kernel((double(j) - centre) / stretch));
    }
    for (double& weight : std::span(weights).subspan(starts.back())) weight /= total;
    firsts.push_back(first + shift);
    low = std::min(low, first + shift);
    end = std::max(end, first + shift + Index(weights.size() - starts.back()));
    starts.push_back(weights.size());
  }
  std::span<const double> of(Index i) const { return {&weights[starts[i]], starts[i + 1] - starts[i]}; }
};

void filter(const Taps& across, const Taps& down, const Reader& read, View out) {
  const Raster samples = read({across.low, down.low, across.end - across.low, down.end - down.low});
  std::vector<double> line(samples.width());
  for (Index r = 0; r < out.height(); ++r) {
    std::ranges::fill(line, 0);
    Index next = down.firsts[r] - down.low;
    for (const double weight : down.of(r)) {
      const float* row = samples.view().row(next++);
      for (std::size_t c = 0; c < line.size(); ++c) line[c] += weight * row[c];
    }
    for (Index c = 0; c < out.width(); ++c) {
      const double* sample = &line[across.firsts[c] - across.low];
      double sum = 0;
      for (const double weight : across.of(c)) sum += weight * *sample++;
      out(c, r) = float(sum);
    }
  }
}

}  // namespace

Pyramid::Level::Level(const Axis& x, const Axis& y) : across(x), down(y), heights(kLevelBytes), errors(kLevelBytes) {}

// Every level but the file's own has a row on each pole, and an even number of columns round it.
Pyramid::Pyramid(const Shape& shape, Source source) : shape_(shape), source_(std::move(source)) {
  const double top = -double(shape.north_pole.value_or(0)) / 2;
  const double height = double(shape.rows - 1) + double(shape.south_pole.value_or(0)) / 2 - top;
  const Index width = shape.wraps ? shape.columns : shape.columns - 1;
  const auto halved = [](Index cells) { return cells > kFewestCells ? ceil_div(cells, 2) : cells; };
  levels_.emplace_back(Axis{0, 1, shape.columns}, Axis{0, 1, shape.rows});
  Index across = width;
  auto down = Index(std::ceil(height));
  do {
    across = halved(across);
    down = halved(down);
    if (shape.wraps) across += across % 2;
    levels_.emplace_back(Axis{0, double(width) / double(across), shape.wraps ? across : across + 1},
                         Axis{top, height / double(down), down + 1});
  } while (std::max(across, down) > kFewestCells);
}

void Pyramid::resample(std::span<const double> columns, std::span<const Index> laps, std::span<const double> rows,
                       Vec2 spacing, View out) const {
  const std::size_t level = last_level_within(spacing * (1 + 1e-6));
  const Axis& x = levels_[level].across;
  const Axis& y = levels_[level].down;
  Taps across;
  Taps down;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    across.add(x.index(columns[c]), spacing.x / x.step, laps[c] * x.count);
  }
  for (const double row : rows) down.add(y.index(row), spacing.y / y.step);
  filter(
      across, down, [&](const Window& window) { return read(Kind::heights, level, window); }, out);
}

std::vector<float> Pyramid::at(std::span<const Vec2> places, Vec2 spacing) const {
  const std::size_t level = last_level_within(spacing * std::numbers::sqrt2);
  return interpolate_at(indices_in(level, places),
                        [&](const Window& window) { return read(Kind::heights, level, window); });
}

// A grid between two levels is sure to show only what the coarser one does.
// Below the file's own spacing, what is left is the error of interpolating a curve of continuous curvature,
// which falls as the cube of the spacing.
std::vector<float> Pyramid::error_bound(std::span<const Vec2> places, Vec2 spacing) const {
  const double widest = std::max(spacing.x, spacing.y);
  const std::size_t level = std::min(last_level_within({widest, widest}) + 1, levels_.size() - 1);
  const Level& coarse = levels_[level];
  // Such a grid is filtered twice, and so loses more than that level does as it nears its spacing.
  const double nearness = std::min(widest / std::max(coarse.across.step, coarse.down.step), 1.0);
  const double margin = 1 + nearness + nearness * nearness;
  const auto reach = [](double cells, const Axis& axis) {
    return std::min(cells / axis.step + 0.5, double(axis.count));
  };
  const Vec2 reaches{reach(spacing.x, coarse.across), reach(spacing.y, coarse.down)};
  const std::vector<Vec2> indices = indices_in(level, places);
  std::vector<float> bounds =
      largest_near(indices, reaches, [&](const Window& window) { return read(Kind::errors, level, window); });
  double unseen = 0;  // Even the last level may be too fine for this spacing.
  if (nearness == 1) {
    const Raster whole = read(Kind::heights, level, {0, 0, coarse.across.count, coarse.down.count});
    Range range;
    for (const float height : whole.samples()) range.include({height, height});
    unseen = std::max(range.span(), 0.0);
  }
  const double cells = std::min(widest, 1.0);
  for (float& bound : bounds) bound = float((margin * bound + unseen) * cells * cells * cells);
  return bounds;
}

std::size_t Pyramid::last_level_within(Vec2 spacing) const {
  std::size_t level = 0;
  while (level + 1 < levels_.size() && levels_[level + 1].across.step <= spacing.x &&
         levels_[level + 1].down.step <= spacing.y) {
    ++level;
  }
  return level;
}

std::vector<Vec2> Pyramid::indices_in(std::size_t level, std::span<const Vec2> places) const {
  std::vector<Vec2> indices;
  indices.reserve(places.size());
  for (const Vec2 place : places) {
    indices.push_back({levels_[level].across.index(place.x), levels_[level].down.index(place.y)});
  }
  return indices;
}

// Past an edge that neither wraps nor is a pole, the edge's samples repeat.
Raster Pyramid::read(Kind kind, std::size_t level, const Window& window) const {
  const Index columns = levels_[level].across.count;
  const Index last_row = levels_[level].down.count - 1;
  const auto gap = [&](const std::optional<Index>& pole) { return level == 0 ? *pole : 0; };
  std::vector<Bake> held(ceil_div(columns, kTileSide));  // One row of tiles.
  Index held_row = 0;
  Raster result(window);
  for (Index r = 0; r < window.height; ++r) {
    Index row = window.row + r;
    Index turn = 0;
    if ((row < 0 && shape_.north_pole) || (row > last_row && shape_.south_pole)) {
      row = row < 0 ? -row - gap(shape_.north_pole) : 2 * last_row - row + gap(shape_.south_pole);
      turn = columns / 2;
    }
    row = std::clamp<Index>(row, 0, last_row);
    if (std::exchange(held_row, row / kTileSide) != row / kTileSide) std::ranges::fill(held, nullptr);
    for (Index c = 0; c < window.width;) {
      const Index wanted = window.column + c + turn;
      const Index column = shape_.wraps ? floor_mod(wanted, columns) : std::clamp<Index>(wanted, 0, columns - 1);
      Bake& bake = held[column / kTileSide];
      if (!bake) bake = tile(kind, level, column / kTileSide, held_row);
      const Raster& samples = bake->front();
      const Index within = column % kTileSide;
      const Index run = shape_.wraps || column == wanted ? std::min(samples.width() - within, window.width - c) : 1;
      std::copy_n(samples.view().row(row % kTileSide) + within, run, &result(c, r));
      c += run;
    }
  }
  return result;
}

Bake Pyramid::tile(Kind kind, std::size_t level, Index x, Index y) const {
  const Level& own = levels_[level];
  return (kind == Kind::heights ? own.heights : own.errors).get(Hash(y << 32 | x), [&] {
    const Window window =
        overlap({x * kTileSide, y * kTileSide, kTileSide, kTileSide}, {0, 0, own.across.count, own.down.count});
    std::vector<Raster> made;
    if (level == 0) {
      source_(made.emplace_back(window).view());
    } else {
      made.push_back(kind == Kind::heights ? resampled(level - 1, level, window) : errors_of(level, window));
    }
    return made;
  });
}

Raster Pyramid::resampled(std::size_t from, std::size_t to, const Window& window) const {
  const auto taps = [](const Axis& source, const Axis& target, Index first, Index end) {
    Taps all;
    for (Index i = first; i < end; ++i) all.add(source.index(target.place(i)), target.step / source.step);
    return all;
  };
  Raster result(window);
  filter(
      taps(levels_[from].across, levels_[to].across, window.column, window.end_column()),
      taps(levels_[from].down, levels_[to].down, window.row, window.end_row()),
      [&](const Window& part) { return read(Kind::heights, from, part); }, result.view());
  return result;
}

// How far the file may lie from this level's curve, within each sample's cell: what the level before adds to it, and
// what that one leaves out in turn.
Raster Pyramid::errors_of(std::size_t level, const Window& window) const {
  const Level& coarse = levels_[level];
  const Level& fine = levels_[level - 1];
  std::vector<Vec2> places;
  for (Index r = window.row; r < window.end_row(); ++r) {
    for (Index c = window.column; c < window.end_column(); ++c) {
      places.push_back({fine.across.index(coarse.across.place(c)), fine.down.index(coarse.down.place(r))});
    }
  }
  const Vec2 half_cell{coarse.across.step / fine.across.step / 2, coarse.down.step / fine.down.step / 2};
  const std::vector<float> largest = largest_near(places, half_cell, [&](const Window& part) {
    Raster errors = level > 1 ? read(Kind::errors, level - 1, part) : Raster(part);
    const Raster heights = read(Kind::heights, level - 1, part);
    const Raster shown = resampled(level, level - 1, part);
    for (std::size_t i = 0; i < errors.samples().size(); ++i) {
      const float added = std::abs(heights.samples()[i] - shown.samples()[i]);
      if (!std::isnan(added)) errors.samples()[i] += added;
    }
    return errors;
  });
  Raster result(window);
  std::ranges::copy(largest, result.samples().begin());
  return result;
}

}  // namespace esker::planet
