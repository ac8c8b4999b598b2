#include "hydrology/flow_graph.h"

namespace esker::hydrology {
namespace {

void spread(const FlowGraph& graph, float* water, Cell i) {
  const float aside = water[i] * graph.other_share[i];
  water[graph.other[i]] += aside;
  water[graph.receiver[i]] += water[i] - aside;
}

}  // namespace

void FlowGraph::accumulate() {
  order.sort(receiver.data(), other.data(),
             [water = area.data(), next = receiver.data()](Cell i) { water[next[i]] += water[i]; });
}

void FlowGraph::accumulate_spreading(float stream) {
  order.sort(receiver.data(), other.data(), [&](Cell i) {
    if (area[i] >= stream) other_share[i] = 0;
    spread(*this, area.data(), i);
  });
}

Cells<float> FlowGraph::gathered(Cells<float> water) const {
  order.downstream([&](Cell i) { spread(*this, water.data(), i); });
  return water;
}

std::size_t FlowGraph::bytes() const {
  return receiver.bytes() + other.bytes() + other_share.bytes() + distance.bytes() + area.bytes() + order.bytes();
}

}  // namespace esker::hydrology
