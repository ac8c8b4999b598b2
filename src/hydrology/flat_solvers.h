// The solvers on planes and tori, compiled once. Another topology needs a pair of files like these, and no more.
#pragma once

#include "hydrology/lakes.h"
#include "hydrology/shape.h"
#include "hydrology/stream_power.h"

namespace esker::hydrology {

extern template Cells<float> blurred(const Shape&, const Cells<float>&, int);
extern template void breach(const Shape&, Cells<float>&, const Outlets&, float);
extern template void fill_hollows(const Shape&, Cells<float>&, const Outlets&, float);
extern template void find_receivers(const Shape&, const Cells<float>&, const Outlets&, const Routing&, FlowGraph&);
extern template void route(const Shape&, const Cells<float>&, const Outlets&, const Cells<float>&, const Routing&,
                           FlowGraph&);
extern template class StreamPower<Shape>;
extern template Flooded flood(const Shape&, Cells<float>, std::optional<double>, Hollows);
extern template FlowGraph watershed(const Shape&, const Flooded&, float);
extern template Lakes find_lakes(const Shape&, const Flooded&, double, double);

}  // namespace esker::hydrology
