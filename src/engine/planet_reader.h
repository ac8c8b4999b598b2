// A planet's surface at any place, at a cost that stays bounded near the poles.
#pragma once

#include <unordered_map>

#include "engine/bake_cache.h"
#include "engine/op.h"
#include "engine/plan.h"

namespace esker {

// Small rasters on fixed lattices, kept within a budget. Terrains that share their bakes share one such cache.
using PatchCache = Cache<Hash, Raster>;
std::shared_ptr<PatchCache> patch_cache_of(BakeCache& bakes);

// One thread's recent patches, which it finds again without the cache's lock.
class Patches {
 public:
  explicit Patches(PatchCache& cache) : cache_(&cache) {}
  PatchCache::Pointer get(Hash key, const std::function<Raster()>& make);

 private:
  PatchCache* cache_;
  std::unordered_map<Hash, PatchCache::Pointer> recent_;
};

// The map of all of a planet whose cells are square, and about `degrees` wide.
Grid planet_lattice(const Ellipsoid& figure, double degrees);

// Interpolates a node's samples on a planet_lattice. Toward a pole it reads only every second column, every fourth, and
// so on. That loses nothing: a planet's grid holds no detail that is finer than its rows are apart.
// For one thread. A value depends on its place alone.
class PlanetReader {
 public:
  // `node` and `cache` must outlive the reader.
  PlanetReader(const Node& node, const Grid& lattice, PatchCache& cache);

  // Places are longitudes and latitudes, as degrees_of gives them.
  float at(Vec2 place);
  // The same, but within the range of the four samples round the place.
  float limited_at(Vec2 place);
  float nearest_at(Vec2 place);
  // The largest of the four samples round the place.
  float largest_at(Vec2 place);

 private:
  struct Spot {
    const float* corner;
    Vec2 share;
  };

  Spot find(Vec2 place);
  Index stride_of(Index band) const;
  Raster read(Index band, Index part);

  const Node* node_;
  Grid lattice_;
  Hash key_;
  Patches patches_;
  std::optional<Plan> plan_;  // Made when a patch is first missing.
  Index band_ = -1;           // Of the last patch, as are the rest.
  Index part_ = -1;
  Index stride_ = 1;
  PatchCache::Pointer patch_;
};

// What an op keeps from `prepare` to read its input at places of its own choosing.
class PlanetInput {
 public:
  PlanetInput() = default;
  // Empty on a flat world.
  explicit PlanetInput(const Setting& setting);

  // Both show the detail that `grid` does.
  PlanetReader heights(const Grid& grid) const;
  PlanetReader error_bound(const Grid& grid) const;

 private:
  NodePtr heights_;
  NodePtr error_bound_;
  std::shared_ptr<PatchCache> cache_;
};

}  // namespace esker
