// What a terrain keeps for queries at points.
#pragma once

#include "core/cache.h"
#include "engine/sampler.h"
#include "engine/terrain.h"

namespace esker::api {

// One terrain's samplers, each made when it is first needed. Safe from many threads, and no lock is held over a bake.
class SampleCache {
 public:
  const Sampler& heights(const Terrain& terrain, const Progress& progress);
  const Sampler& of(const Surface& surface, const Grid& grid, const Progress& progress);

 private:
  std::atomic<const Sampler*> heights_ = nullptr;
  Cache<Hash, Sampler> samplers_;  // It drops none.
};

}  // namespace esker::api
