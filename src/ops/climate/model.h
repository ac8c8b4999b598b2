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

  // Interpolates the map by a cubic B-spline, which hides its cells and never overshoots. For one thread.
  class Reader {
   public:
    Reader(const Model& model, const Grid& grid);

    // A place is as Metric::place gives it.
    Weather at(Vec2 place);
    // Half of the grid's spacing, if finer grids show more of the map than this one does.
    std::optional<Vec2> unseen() const;

   private:
    const Weather& cell(Index column, Index row);

    const Model& model_;
    Vec2 spacing_;
    int level_ = 0;  // On an endless world, each is twice as coarse as the last.
    Grid lattice_;
    std::map<std::pair<Index, Index>, std::shared_ptr<const WeatherMap>> tiles_;
    Index column_ = 0;  // Of the last place, as is the row.
    double row_ = std::numeric_limits<double>::infinity();
    std::array<Weather, 4> columns_;  // Interpolated to that row.
  };

  // Sets each sample to value(weather, height).
  void apply(const Block& block, auto value) const {
    const Metric metric = block.metric();
    Reader reader(*this, block.grid);
    block.generate([&](Index c, Index r) { return value(reader.at(metric.place(c, r)), block.input(c, r)); });
  }

  // An estimate for that: the most that the value changes as the ground moves by its own bound, which is the block's
  // last field, and on a coarse grid as the place moves within its cell.
  void error_bound(const Block& block, auto value) const {
    bound_by(block, [&](const Weather& weather, float z, Index, Index, float) { return value(weather, z); });
  }

  // The same for value(weather, height, c, r, lean). `lean` is 0, or -1 or 1 for the extremes of the caller's own
  // detail.
  void bound_by(const Block& block, auto value) const {
    const Metric metric = block.metric();
    std::vector<Reader> readers(5, Reader(*this, block.grid));
    const std::optional<Vec2> half = readers[0].unseen();
    block.generate([&](Index c, Index r) {
      const Vec2 place = metric.place(c, r);
      const Weather weather = readers[0].at(place);
      const float z = block.input(c, r);
      const float shown = value(weather, z, c, r, 0.0F);
      float by_height = 0;
      float by_place = 0;
      for (int k = 0; k < 4; ++k) {
        const float first = k % 2 == 0 ? -1 : 1;
        const float second = k < 2 ? -1 : 1;
        const float moved = z + first * block.fields.back()(c, r);
        by_height = std::max(by_height, std::abs(value(weather, moved, c, r, second) - shown));
        if (!half) continue;
        const Weather nearby = readers[k + 1].at(place + Vec2{first * half->x, second * half->y});
        by_place = std::max(by_place, std::abs(value(nearby, z, c, r, 0.0F) - shown));
      }
      return by_height + by_place;
    });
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
