#include "render/water.h"

namespace esker {
namespace {

bool gives(const LayerSummary& layer, std::string_view output) {
  return layer.enabled && std::ranges::count(layer.outputs, output) > 0;
}

}  // namespace

Raster inland_water(const Terrain& terrain, const Grid& grid, const Window& window, const Progress& progress) {
  if (std::ranges::none_of(terrain.layers(), [](const LayerSummary& layer) { return gives(layer, "water"); }))
    return {};
  return terrain.field("water", progress).read(grid, window, progress);
}

bool is_liquid(const Terrain& terrain) {
  const std::vector<LayerSummary> layers = terrain.layers();
  const auto first = std::ranges::find_if(layers, &LayerSummary::enabled);
  return first != layers.end() && gives(*first, "foam");
}

}  // namespace esker
