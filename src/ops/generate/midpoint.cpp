// Midpoint displacement: each edge's middle from its two ends, then each cell's centre from those four.
#include "engine/op_type.h"
#include "ops/generate/subdivision.h"

namespace esker::ops {
namespace {

struct Midpoint : Subdivision<Midpoint> {
  static constexpr auto name = "midpoint";
  static constexpr auto summary = "Fractal land by midpoint displacement, creased along its lattice";
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::error_bound};

  static void describe(Parameters<Midpoint>& p) { describe_shared(p); }

  static void refine(const Refinement& level) {
    using enum Refinement::Nodes;
    level.displace(row_edges, 0, [](const float* node, Index) { return (node[-1] + node[1]) / 2; });
    level.displace(column_edges, 0, [](const float* node, Index stride) { return (node[-stride] + node[stride]) / 2; });
    level.displace(centres, 0, Refinement::mean_beside);
  }
};

}  // namespace

OpType midpoint() { return op_type<Midpoint>(); }

}  // namespace esker::ops
