// What the measures of water have in common.
#pragma once

#include "engine/op.h"
#include "ops/derive/between.h"
#include "ops/water/watershed.h"

namespace esker::ops {

struct WaterMeasure : Between {
  int bake_side = 1025;

  static constexpr Role role = Role::measure;

  static void describe_bake(auto& p) {
    p.integer("bake", &WaterMeasure::bake_side, "Samples along the longer side of the grid on which water is traced")
        .within(17, 4097);
  }

  void prepare(const Setting& setting) {
    sea_level_ = setting.sea_level;
    grid_ = Grid::with_resolution(setting.extent, bake_side, setting.wrap);
  }

  Reach reach(const Grid& grid) const {
    return Reach::whole(grid_.value_or(Grid::with_resolution(grid.extent, bake_side, grid.wrap)));
  }

 protected:
  static constexpr Range kNotNegative{0, std::numeric_limits<double>::infinity()};

  hydrology::Flooded flooded(const Baking& baking) const {
    baking.progress.report("tracing water", 0);
    return {baking.grid, baking.input, sea_level_};
  }

  // The bake: `values`, or their mask.
  std::vector<Raster> finished(const hydrology::Plane& values, Range limits, double widest_fade) const {
    std::vector<Raster> result;
    result.push_back(raster_of(values));
    to_mask(result[0].view(), limits, widest_fade);
    return result;
  }

 private:
  std::optional<double> sea_level_;
  std::optional<Grid> grid_;
};

}  // namespace esker::ops
