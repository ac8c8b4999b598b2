#include "ops/water/shared_water.h"

#include "engine/draft.h"
#include "engine/drawn_water.h"
#include "ops/planes/plane.h"

namespace esker::ops {
namespace {

// Water that runs into drawn water goes on from its surface.
Surface ground_of(const Setting& setting) {
  const std::optional<DrawnBeneath> drawn = DrawnBeneath::of(setting);
  return drawn ? drawn->filled(setting.surface_beneath()) : setting.surface_beneath();
}

}  // namespace

SharedWater::SharedWater(const Setting& setting, int samples, std::optional<double> sea_level,
                         hydrology::Hollows hollows)
    : cache_(setting.bakes()),
      ground_(ground_of(setting)),
      grid_(Grid::with_resolution(setting.extent, draft_limited(setting, samples), setting.wrap)),
      sea_level_(sea_level),
      hollows_(hollows),
      key_(mix(mix_number(mix_grid(ground_.key(), grid_), sea_level.value_or(-HUGE_VAL)), int(hollows))) {}

std::shared_ptr<const hydrology::Flooded> SharedWater::flooded(const Progress& progress) const {
  const auto make = [&] {
    erosion::Plane heights = erosion::plane_of(shared_samples(*cache_, ground_, grid_, progress)->view(), shape());
    progress.report("flooding", 0);
    hydrology::Flooded land = hydrology::flood(shape(), std::move(heights), sea_level_, hollows_);
    progress.report("flooding", 1);
    return land;
  };
  return cache_->share(key_, make, progress);
}

std::shared_ptr<const hydrology::FlowGraph> SharedWater::routed(const hydrology::Flooded& land,
                                                                const Progress& progress, float stream) const {
  const auto make = [&] {
    progress.report("routing water", 0);
    hydrology::FlowGraph graph = hydrology::watershed(shape(), land, stream);
    progress.report("routing water", 1);
    return graph;
  };
  return cache_->share(mix_number(key_, stream), make, progress);
}

std::shared_ptr<const SharedRaster> SharedWater::measure(Hash key,
                                                         const std::function<Raster(const hydrology::Flooded&)>& make,
                                                         const Progress& progress) const {
  const auto measured = [&] {
    SharedRaster values{make(*flooded(progress))};
    progress.report("measuring water", 1);
    return values;
  };
  return cache_->share(mix(key_, key), measured, progress);
}

}  // namespace esker::ops
