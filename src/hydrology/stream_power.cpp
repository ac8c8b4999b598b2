#include "hydrology/stream_power.h"

namespace esker::hydrology {

// Receivers come first in the sweep, so one pass solves the system.
void solve_stream_power(const FlowGraph& graph, const Cells<Drop>& drops, Cells<float>& heights) {
  const auto settle = [&graph, z = heights.data(), drop = drops.data()](Cell i) {
    const float below = graph.below(z, i);
    z[i] = below + greater(drop[i].least, lesser((drop[i].target - below) * drop[i].give, drop[i].most));
  };
  graph.upstream(settle, heights.data(), drops.data());
}

}  // namespace esker::hydrology
