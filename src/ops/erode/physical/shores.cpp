#include "ops/erode/physical/shores.h"

namespace esker::erosion::physical {

void find_shores(float sea, const Patch& parent, const Enlarger& enlarge, const Plane& kept, Patch& patch,
                 Bounds& bounds) {
  constexpr float kLeastWet = 0.1F;  // Of the cells about it on the level before, for a cell to be wet.
  const bool has_lakes = !parent.still.empty();
  const bool takes_input = !patch.guide.empty();
  if (!has_lakes && range_of(parent.height).low > sea && (!takes_input || range_of(patch.guide).low > sea)) {
    if (sea == kDry) return;
    patch.shape().each_cell([z = patch.height.data(), lowest = bounds.lowest.data(), dry = above(sea)](Index i) {
      lowest[i] = dry;
      z[i] = greater(z[i], dry);
    });
    return;
  }
  const Shape shape = parent.shape();
  const Plane still = has_lakes ? cropped(parent.still, parent.window, parent.window) : Plane(shape, sea);
  const Plane wet = enlarge.warped(per_cell(
      shape, [z = parent.height.data(), still = still.data()](Index i) { return z[i] <= still[i] ? 1.0F : 0.0F; }));
  const Plane highest = enlarge.largest(dilated(parent.height));
  const Plane deepest =
      enlarge.largest(dilated(per_cell(shape, [z = parent.height.data()](Index i) { return -z[i]; })));
  // Kept ground cannot be raised to hold a lake in, so there a lake claims all that it ever has.
  const Plane claimed = has_lakes && !kept.empty() ? enlarge.largest(still) : Plane();
  if (has_lakes) patch.still = enlarge.largest(dilated(still));

  for (Cell i = 0; i < patch.shape().cells(); ++i) {
    float& z = patch.height[i];
    if (!kept.empty() && kept[i] >= 1) {
      if (has_lakes) patch.still[i] = claimed[i];
      continue;
    }
    const float level = has_lakes ? patch.still[i] : sea;
    const bool given_wet = takes_input && patch.guide[i] <= sea;
    // Interpolation rings at a steep shore, which must make neither islands nor pits.
    if (highest[i] <= sea && (given_wet || !takes_input)) z = lesser(z, sea);
    if (z <= level && (wet[i] > kLeastWet || (given_wet && z <= sea && patch.floor[i] < 0))) {
      z = greater(z, lesser(lesser(-deepest[i], level), takes_input ? patch.guide[i] : level));
      bounds.pinned[i] = 1;
    } else if (level != kDry) {
      bounds.lowest[i] = above(level);
      z = greater(z, bounds.lowest[i]);
      if (has_lakes) patch.still[i] = sea;
    }
  }
}

}  // namespace esker::erosion::physical
