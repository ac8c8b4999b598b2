#include "hydrology/cube_solvers.h"

namespace esker::hydrology {

template void breach(const CubeMesh&, Cells<float>&, const Outlets&, float);
template void fill_hollows(const CubeMesh&, Cells<float>&, const Outlets&, float);
template void route(const CubeMesh&, const Cells<float>&, const Outlets&, const Cells<float>&, const Routing&,
                    FlowGraph&);
template FlowGraph watershed(const CubeMesh&, const Flooded&, float);
template Lakes find_lakes(const CubeMesh&, const Flooded&, double, double);

}  // namespace esker::hydrology
