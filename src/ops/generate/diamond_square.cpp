// Diamond-square: each cell's centre from its four corners, then each edge's middle from its four neighbours.
#include "engine/op_type.h"
#include "ops/generate/subdivision.h"

namespace esker::ops {
namespace {

struct DiamondSquare : Subdivision<DiamondSquare> {
  static constexpr auto name = "diamond_square";
  static constexpr auto summary = "Fractal land by diamond-square subdivision, with pointed peaks";
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::error_bound};

  static void describe(Parameters<DiamondSquare>& p) {
    describe_shared(p);
    p.level("corners", &DiamondSquare::corners,
            "Pins the heights at the world's north-west, north-east, south-west and south-east corners")
        .items(4, 4);
  }

  static void refine(const Refinement& level) {
    using enum Refinement::Nodes;
    level.displace(centres, 0, [](const float* node, Index stride) {
      return ((node[-stride - 1] + node[-stride + 1]) + (node[stride - 1] + node[stride + 1])) / 4;
    });
    level.displace(row_edges, 1, Refinement::mean_beside);
    level.displace(column_edges, 1, Refinement::mean_beside);
  }
};

}  // namespace

OpType diamond_square() { return op_type<DiamondSquare>(); }

}  // namespace esker::ops
