// For a test that loads one land many times. Not for one that asks whether two loads agree.
#pragma once

#include "engine/bake_cache.h"
#include "ops/registry.h"
#include "support/recipes.h"

namespace esker::test {

// As in recipes.h, but each bake is made once.
class SharedBakes {
 public:
  Terrain load(const std::string& toml, const Overrides& overrides = {}) const {
    return {parse_recipe(toml, "test.toml", {}, overrides), ops::registry(), {}, bakes_};
  }

  Raster build(const std::string& toml, const Overrides& overrides = {}) const {
    const Terrain terrain = load(toml, overrides);
    return terrain.heights().read(terrain.world().grid, terrain.world().grid.whole());
  }

  Raster build_field(const std::string& toml, const std::string& field) const {
    const Terrain terrain = load(toml);
    return terrain.field(field).read(terrain.world().grid, terrain.world().grid.whole());
  }

 private:
  std::shared_ptr<BakeCache> bakes_ = std::make_shared<BakeCache>();
};

}  // namespace esker::test
