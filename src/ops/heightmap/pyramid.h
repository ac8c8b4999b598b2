// A file's samples at every spacing, made as they are asked for and kept within a bounded memory.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>

#include "core/raster.h"
#include "engine/bake_cache.h"

namespace esker::planet {

// Places in a pyramid are fractional columns and rows of the file, and spacings are in the file's cells.
class Pyramid {
 public:
  struct Shape {
    Index columns = 2;
    Index rows = 2;
    bool wraps = false;  // The first column follows the last.
    // If it wraps: the half rows from its first or last row to a pole, past which it goes on down the far side.
    std::optional<Index> north_pole;
    std::optional<Index> south_pole;
  };
  // Fills a view from its window, which lies within the file.
  using Source = std::function<void(View)>;

  Pyramid(const Shape& shape, Source source);

  // Writes where `columns` and `rows` cross: interpolated, or averaged over `spacing`. Column c of `out` is `laps[c]`
  // times round the planet from `columns[c]`.
  void resample(std::span<const double> columns, std::span<const Index> laps, std::span<const double> rows,
                Vec2 spacing, View out) const;
  // The same at scattered places, from the level nearest to `spacing`.
  std::vector<float> at(std::span<const Vec2> places, Vec2 spacing) const;
  // How far finer spacings may lie from the curve through samples at `spacing`, within that distance of each place.
  std::vector<float> error_bound(std::span<const Vec2> places, Vec2 spacing) const;

 private:
  // A level's samples along one side.
  struct Axis {
    double first = 0;
    double step = 1;
    Index count = 0;

    double place(Index i) const { return first + double(i) * step; }
    double index(double place) const { return (place - first) / step; }
  };
  struct Level {
    Axis across;
    Axis down;
    mutable BakeCache heights;
    mutable BakeCache errors;

    Level(const Axis& x, const Axis& y);
  };
  enum class Kind { heights, errors };

  Raster read(Kind kind, std::size_t level, const Window& window) const;
  Bake tile(Kind kind, std::size_t level, Index x, Index y) const;
  Raster resampled(std::size_t from, std::size_t to, const Window& window) const;
  Raster errors_of(std::size_t level, const Window& window) const;
  std::size_t last_level_within(Vec2 spacing) const;
  std::vector<Vec2> indices_in(std::size_t level, std::span<const Vec2> places) const;

  Shape shape_;
  Source source_;
  std::deque<Level> levels_;  // Each has about half the samples a side of the one before.
};

}  // namespace esker::planet
