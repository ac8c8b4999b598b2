#include "ops/registry.h"

// One line an op. Each names the function, at the end of the op's own file, that returns its type.
#define ESKER_OPS(OP) \
  OP(noise)           \
  OP(spectral)        \
  OP(random_heights)  \
  OP(steps)           \
  OP(faults)          \
  OP(midpoint)        \
  OP(diamond_square)  \
  OP(constant)        \
  OP(ocean)           \
  OP(deposition)      \
  OP(plates)          \
  OP(import_heights)  \
  OP(absent_region)   \
  OP(recipe)          \
  OP(shape)           \
  OP(path)            \
  OP(flatten)         \
  OP(brush_strokes)   \
  OP(warp)            \
  OP(field)           \
  OP(caldera)         \
  OP(craters)         \
  OP(dunes)           \
  OP(snow)            \
  OP(blur)            \
  OP(remap)           \
  OP(curve)           \
  OP(clamp)           \
  OP(terrace)         \
  OP(strata)          \
  OP(rock)            \
  OP(thermal)         \
  OP(slope)           \
  OP(height)          \
  OP(latitude)        \
  OP(temperature)     \
  OP(rainfall)        \
  OP(biome)           \
  OP(cover)           \
  OP(paving)          \
  OP(aspect)          \
  OP(normal)          \
  OP(curvature)       \
  OP(occlusion)       \
  OP(distance)        \
  OP(flow)            \
  OP(wetness)         \
  OP(water)           \
  OP(rivers)          \
  OP(lake)            \
  OP(glacier)         \
  OP(coast)           \
  OP(invert)          \
  OP(erode)

namespace esker::ops {

#define ESKER_DECLARE(op) OpType op();
ESKER_OPS(ESKER_DECLARE)

// It keeps its place in the list for src/import to fill.
OpType absent_region() { return {.name = "region", .role = Role::source, .worlds = Worlds::planets}; }

namespace {

using Makers = std::vector<OpType (*)()>;

Makers& provided() {
  static Makers makers;
  return makers;
}

}  // namespace

const Registry& registry() {
#define ESKER_LIST(op) op(),
  static const Registry all = [] {
    Registry types{ESKER_OPS(ESKER_LIST)};
    for (const auto make : provided()) {
      OpType type = make();
      *std::ranges::find(types, type.name, &OpType::name) = std::move(type);
    }
    return types;
  }();
  return all;
}

void provide(OpType (*make)()) { provided().push_back(make); }

}  // namespace esker::ops
