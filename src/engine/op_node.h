// Turns an op's reach into halos, coarser grids and bakes.
#pragma once

#include "engine/bake_cache.h"
#include "engine/node.h"
#include "engine/op_type.h"

namespace esker {

// A prepared op, with what it reads.
struct BoundOp {
  const OpType* type = nullptr;
  std::unique_ptr<AnyOp> op;
  NodePtr input;                // Null unless the op reads one.
  std::vector<NodePtr> fields;  // One for each field parameter, null if not given; then Setting::read_also's.
  Hash key = 0;
  std::shared_ptr<const Blame> blame;
  std::shared_ptr<BakeCache> bakes;
};

// Output 0 is the op's result; the rest follow OpType::outputs. `world` tells whether the node is bounded.
NodePtr op_node(const std::shared_ptr<const BoundOp>& bound, std::size_t output, const Grid& world);

NodePtr footprint_node(Footprint footprint, Hash key);

// Follows an op from grid to grid, to the one that the rest is made from.
Grid root_grid(const BoundOp& bound, const Grid& grid);
inline bool bakes_change(const BoundOp& bound, const Reach& reach) {
  return bound.type->role == Role::filter && reach.keeps_detail;
}
Bake bake_of(const BoundOp& bound, const Reach& reach, const Grid& grid, const Progress& progress);

}  // namespace esker
