#include "hydrology/flat_solvers.h"

namespace esker::hydrology {

template Cells<float> blurred(const Shape&, const Cells<float>&, int);
template void breach(const Shape&, Cells<float>&, const Outlets&, float);
template void fill_hollows(const Shape&, Cells<float>&, const Outlets&, float);
template void find_receivers(const Shape&, const Cells<float>&, const Outlets&, const Routing&, FlowGraph&);
template void route(const Shape&, const Cells<float>&, const Outlets&, const Cells<float>&, const Routing&, FlowGraph&);
template class StreamPower<Shape>;
template Flooded flood(const Shape&, Cells<float>, std::optional<double>, Hollows);
template FlowGraph watershed(const Shape&, const Flooded&, float);
template Lakes find_lakes(const Shape&, const Flooded&, double, double);

}  // namespace esker::hydrology
