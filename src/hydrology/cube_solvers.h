// The solvers on a cube sphere, compiled once.
#pragma once

#include "hydrology/cube_mesh.h"
#include "hydrology/lakes.h"

namespace esker::hydrology {

extern template void breach(const CubeMesh&, Cells<float>&, const Outlets&, float);
extern template void fill_hollows(const CubeMesh&, Cells<float>&, const Outlets&, float);
extern template void route(const CubeMesh&, const Cells<float>&, const Outlets&, const Cells<float>&, const Routing&,
                           FlowGraph&);
extern template FlowGraph watershed(const CubeMesh&, const Flooded&, float);
extern template Lakes find_lakes(const CubeMesh&, const Flooded&, double, double);

}  // namespace esker::hydrology
