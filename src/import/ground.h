// What a region is made of: a file's samples, or a flat terrain.
#pragma once

#include "engine/bake_cache.h"
#include "engine/terrain.h"
#include "import/coverage.h"
#include "import/site.h"
#include "ops/heightmap/global_map.h"

namespace esker::planet {

// Each gives a value for each place of a visit. Past the edge, the edge's values go on.
class RegionGround {
 public:
  virtual ~RegionGround() = default;
  virtual std::vector<float> heights(const Visit& visit) const = 0;
  virtual std::vector<float> error_bound(const Visit& visit) const = 0;

  // The same heights, but smoother with distance past the edge of `site`, so that its ridges do not run on as streaks.
  std::vector<float> heights_around(const Site& site, const Visit& visit) const;
};

class FileGround final : public RegionGround {
 public:
  // The file has an extent, and its voids. `per_metre` is a metre in its own coordinates.
  FileGround(const std::shared_ptr<const HeightmapReader>& file, const Pyramid::Shape& shape, Vec2 per_metre,
             const std::optional<ops::SeaSetting>& sea);

  std::vector<float> heights(const Visit& visit) const override;
  std::vector<float> error_bound(const Visit& visit) const override;
  std::vector<Coverage::Shares> shares(const Visit& visit, double feather) const;

 private:
  std::vector<Vec2> indices_of(const Visit& visit) const;
  std::vector<float> open_heights(const Visit& visit) const;  // With the poles not yet closed.
  Vec2 in_cells(Vec2 lengths) const { return {lengths.x / cell_.x, lengths.y / cell_.y}; }

  std::shared_ptr<const HeightmapReader> file_;  // With its voids filled.
  Pyramid::Shape shape_;
  Vec2 cell_;
  Pyramid heights_;
  std::unique_ptr<const Coverage> coverage_;
  std::vector<Pole> poles_;
};

// The terrain is not even made until a visit has a place.
class TerrainGround final : public RegionGround {
 public:
  TerrainGround(const Grid& world, std::function<Terrain(const Progress&)> make)
      : world_(world), make_(std::move(make)) {}

  std::vector<float> heights(const Visit& visit) const override;
  std::vector<float> error_bound(const Visit& visit) const override;

 private:
  struct Surfaces {
    Surface heights;
    Surface error_bound;
  };

  const Surfaces& surfaces() const;
  Grid grid_near(double spacing) const;
  Raster read(const Surface& surface, const Grid& grid, const Window& window) const;

  Grid world_;
  std::function<Terrain(const Progress&)> make_;
  mutable Cache<std::monostate, Surfaces> surfaces_;
  mutable BakeCache patches_{std::size_t(16) << 20};
};

}  // namespace esker::planet
