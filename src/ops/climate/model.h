// The climate of some ground: a coarse map of its weather, which each sample corrects for its own height.
#pragma once

#include <array>
#include <map>

#include "core/metric.h"
#include "engine/bake_cache.h"
#include "engine/climate.h"
#include "engine/op.h"
#include "engine/surface.h"
#include "ops/climate/weather.h"

namespace esker::ops::climate {

// Safe from many threads. Models of the same ground and keys share their maps.
class Model {
 public:
  // For `prepare`. It does no slow work.
  explicit Model(const Setting& setting);

  // Of all that its values depend on.
  Hash key() const { return key_; }
  // Call it before any block.
  void ready(const Progress& progress) const;

  bool has_air() const { return air_; }
  const std::optional<double>& sea_level() const { return sea_level_; }

  // On ground of height `z`, or on the sea above it. A void stays one.
  float temperature(const Weather& weather, float z) const;
  float rainfall(const Weather& weather, float z) const;

  // The weather at a block's samples, row by row. It interpolates the map by a cubic B-spline, which hides the cells
  // and never overshoots. For one thread.
  class Reader {
   public:
    // Each place is moved by `offset`, in the grid's units.
    Reader(const Model& model, const Block& block, Vec2 offset = {});

    // Good until the next call.
    std::span<const Weather> row(Index r);

   private:
    // Four cells in a line, from `first`.
    struct Taps {
      Index first = 0;
      std::array<float, 4> weights{};
    };

    static Taps taps_at(double index);
    const Weather& cell(Index column, Index row);

    const Model& model_;
    Metric metric_;
    Vec2 offset_;
    int level_ = 0;  // On an endless world, each is twice as coarse as the last.
    Grid lattice_;
    std::map<std::pair<Index, Index>, std::shared_ptr<const WeatherMap>> tiles_;
    std::vector<Taps> across_;  // For each column.
    std::optional<int> side_;   // Of the row that they were found for: 1 past a pole, 2 on one, else 0.
    std::vector<Weather> row_;
  };

  // Sets each sample to value(weather, height, c, r, lean). `lean` is 0 here; in an error bound it is also -1 and 1,
  // for the extremes of any detail that the caller adds.
  void apply(const Block& block, const auto& value) const {
    Reader reader(*this, block);
    for (Index r = 0; r < block.height(); ++r) {
      const std::span<const Weather> weather = reader.row(r);
      for (Index c = 0; c < block.width(); ++c) block.out(c, r) = value(weather[c], block.input(c, r), c, r, 0.0F);
    }
  }

  // An estimate for that: the most that the value changes as the ground moves by its own bound, which is the block's
  // last field, and on a grid coarser than the map as the place moves within its cell.
  void error_bound(const Block& block, const auto& value) const {
    constexpr std::array<Vec2, 4> kCorners{{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
    const Vec2 spacing = block.grid.spacing();
    Reader reader(*this, block);
    std::vector<Reader> nearby;
    if (spacing.x > lattice_.spacing().x || spacing.y > lattice_.spacing().y) {
      for (const auto [x, y] : kCorners) nearby.emplace_back(*this, block, Vec2{x * spacing.x, y * spacing.y} * 0.5);
    }
    std::vector<std::span<const Weather>> rows(nearby.size());
    for (Index r = 0; r < block.height(); ++r) {
      const std::span<const Weather> weather = reader.row(r);
      std::ranges::transform(nearby, rows.begin(), [r](Reader& other) { return other.row(r); });
      for (Index c = 0; c < block.width(); ++c) {
        const float z = block.input(c, r);
        const float shown = value(weather[c], z, c, r, 0.0F);
        float by_height = 0;
        float by_place = 0;
        for (const auto [rise, lean] : kCorners) {
          const float moved = z + float(rise) * block.fields.back()(c, r);
          by_height = std::max(by_height, std::abs(value(weather[c], moved, c, r, float(lean)) - shown));
        }
        for (const auto& other : rows) by_place = std::max(by_place, std::abs(value(other[c], z, c, r, 0.0F) - shown));
        block.out(c, r) = by_height + by_place;
      }
    }
  }

 private:
  float above_sea(float z) const;
  Raster ground_on(const Grid& grid, const Window& window, const Progress& progress) const;
  WeatherMap make_map(const Progress& progress) const;
  std::shared_ptr<const WeatherMap> tile(int level, Index column, Index row) const;

  ClimateKeys keys_;
  Surface ground_;
  std::shared_ptr<BakeCache> bakes_;
  std::optional<double> sea_level_;
  bool air_;
  bool endless_;
  Grid lattice_;  // Where the map's cells lie.
  Hash key_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const WeatherMap> held_;  // Whatever the cache drops. An endless world has tiles instead.
  mutable std::atomic<const WeatherMap*> map_ = nullptr;
};

}  // namespace esker::ops::climate
