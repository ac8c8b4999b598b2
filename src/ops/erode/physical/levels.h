// Physical erosion: a first level that is made whole, and tiles of ever finer levels that inherit its rivers.
#pragma once

#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

class Levels final : public Drainage {
 public:
  // What streaming a window needs kept, of all levels, for each of its columns.
  static constexpr std::size_t kBytesAColumn = 5 * kTileSide * 32;

  // `key` is a hash of all that the country depends on.
  Levels(Country country, Hash key, const std::shared_ptr<BakeCache>& cache);
  Levels(const Levels&) = delete;
  Levels& operator=(const Levels&) = delete;

  const Country& country() const { return country_; }

  float sea() const override { return country_.sea; }
  Grid grid(int level) const override { return country_.lattice.grid(level); }
  std::optional<Cube> cube(int level) const override { return country_.lattice.cube_at(level); }
  std::optional<int> level_for(const Grid& grid) const override;
  Raster ground(int level, const Window& window, const Progress& progress) const override;
  Raster still_water(int level, const Window& window, const Progress& progress) const override;
  std::vector<Segment> segments(int level, const Window& window, float least_area,
                                const Progress& progress) const override;

  // Any plane that every tile has, on a grid that has a level.
  void resample(Plane Patch::*plane, const Grid& grid, View out, const Progress& progress) const;

 private:
  std::vector<TileAddress> addresses(int level, const Window& window) const;
  void read(Plane Patch::*plane, float absent, int level, View out, const Progress& progress) const;
  void resample_planet(Plane Patch::*plane, const Grid& grid, View out, const Progress& progress) const;
  Patch make(TileAddress address, const Tiles& parents, const Progress& progress) const;

  Country country_;
  Hash key_;
  std::shared_ptr<BakeCache> cache_;
  TiledBake<Patch> tiles_;
};

}  // namespace esker::erosion::physical
