// What the measures of water have in common.
#pragma once

#include "engine/op.h"
#include "ops/derive/between.h"
#include "ops/erode/plane.h"
#include "ops/water/shared_water.h"

namespace esker::ops {

struct WaterMeasure : Between {
  int bake_side = 1025;

  static constexpr Role role = Role::measure;

  static void describe_bake(auto& p) {
    p.integer("bake", &WaterMeasure::bake_side, "Samples along the longer side of the grid on which water is traced")
        .within(17, 4097);
  }

  void prepare(const Setting& setting) { water_.emplace(setting, bake_side, setting.sea_level); }

  Reach reach(const Grid& grid) const {
    return Reach::whole(water_ ? water_->grid() : Grid::with_resolution(grid.extent, bake_side, grid.wrap));
  }

 protected:
  static constexpr Range kNotNegative{0, std::numeric_limits<double>::infinity()};

  const SharedWater& water() const { return *water_; }

  // The bake: measure(flooded land), or its mask. Layers with the same water and `key` share the measure.
  std::vector<Raster> baked(const Baking& baking, Hash key, auto measure, Range limits, double widest_fade) const {
    const auto make = [&](const hydrology::Flooded& land) { return erosion::raster_of(measure(land)); };
    std::vector<Raster> result;
    result.push_back(*water_->measure(key, make, baking.progress));
    to_mask(result[0].view(), limits, widest_fade);
    return result;
  }

 private:
  std::optional<SharedWater> water_;
};

}  // namespace esker::ops
