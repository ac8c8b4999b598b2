#include "engine/eroded.h"

#include "engine/surface.h"
#include "hydrology/drainage.h"

namespace esker {

std::shared_ptr<const hydrology::Drainage> Eroded::on(const NodePtr& now, const World& world, bool needed,
                                                      const Progress& progress) const {
  // Roads, pads and fine detail pass, and rivers cut through them.
  constexpr Index kSamples = 65;
  constexpr float kSlack = 3;  // Metres.
  constexpr Index kMostMoved = kSamples * kSamples / 5;
  if (!drainage || now->key == ground->key) return drainage;
  const Grid grid = world.endless ? drainage->grid(0)
                                  : Grid{world.grid.extent, kSamples, kSamples, world.grid.wrap, world.grid.planet};
  const Window window{0, 0, kSamples, kSamples};
  const Raster before = Surface(ground).read(grid, window, progress);
  const Raster after = Surface(now).read(grid, window, progress);
  Index moved = 0;
  for (Index i = 0; i < window.samples(); ++i)
    moved += std::abs(after.samples()[i] - before.samples()[i]) > kSlack ? 1 : 0;
  if (moved <= kMostMoved) return drainage;
  if (!needed || (!world.endless && !world.grid.planet)) return nullptr;
  throw InputError(
      "the ground here is far from what erode made, so its rivers no longer fit",
      "put layers that reshape the land before erode, and give that full opacity; or put them after this layer");
}

}  // namespace esker
