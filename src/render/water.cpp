#include "render/water.h"

namespace esker {

Raster inland_water(const Terrain& terrain, const Grid& grid, const Window& window, const Progress& progress) {
  if (!terrain.gives("water")) return {};
  return terrain.field("water", progress).read(grid, window, progress);
}

bool is_liquid(const Terrain& terrain) {
  const std::vector<LayerSummary> layers = terrain.layers();
  const auto first = std::ranges::find_if(layers, &LayerSummary::enabled);
  return first != layers.end() && first->gives("foam");
}

}  // namespace esker
