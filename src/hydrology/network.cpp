#include "hydrology/network.h"

#include "core/maths.h"

namespace esker::hydrology {
namespace {

constexpr int kNone = RiverNode::kNone;

std::vector<RiverNode> find_nodes(const FlowGraph& graph, const Flooded& land, const RiverSizes& sizes) {
  std::vector<RiverNode> nodes;
  const auto add = [&](Cell cell, float drained) {
    // Hydraulic geometry (Leopold & Maddock 1953): width grows as flow^0.5, and depth as flow^0.4.
    const double area = drained * sizes.unit_area;
    nodes.push_back({.cell = cell,
                     .bed = cell,
                     .section = {.area = float(area),
                                 .width = float(std::min(sizes.width * std::sqrt(area), sizes.widest)),
                                 .depth = float(sizes.depth * maths::pow(area, 0.4))}});
    return int(nodes.size()) - 1;
  };
  Cells<int> node_of(graph.area.size(), kNone);
  graph.order.one_by_one([&, source = sizes.source()](Cell i) {
    if (graph.area[i] >= source) node_of[i] = add(i, graph.area[i]);
  });
  // NOLINTNEXTLINE(modernize-loop-convert): `add` grows the list.
  for (int n = 0, inland = int(nodes.size()); n < inland; ++n) {
    const Cell from = nodes[n].cell;
    const Cell to = graph.receiver[from];
    const int next = land.outlets[to] != 0 ? add(to, graph.area[from]) : node_of[to];
    if (land.voids[to] != 0) nodes[next].bed = from;
    nodes[n].next = next;
  }
  return nodes;
}

// Strahler (1957): where two rivers of the highest order meet, the order rises by one.
void join(std::vector<RiverNode>& nodes) {
  std::vector<int> highest(nodes.size());
  for (int n = 0; n < std::ssize(nodes); ++n) {
    const RiverNode& node = nodes[n];
    if (node.next == kNone) continue;
    RiverNode& next = nodes[node.next];
    if (next.donors++ == 0 || node.section.area > nodes[next.main_donor].section.area) next.main_donor = n;
    next.order = std::max(next.order, node.order + (node.order == highest[node.next] ? 1 : 0));
    highest[node.next] = std::max(highest[node.next], node.order);
  }
}

// Sets each surface a little under the ground, and no higher than any upstream.
void grade(std::vector<RiverNode>& nodes, const Flooded& land, const Course& course) {
  constexpr float kFreeboard = 0.5F;  // Of the depth.
  constexpr double kSteepestNotch = 0.3;
  std::vector<float> upstream(nodes.size(), std::numeric_limits<float>::infinity());
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    RiverNode& node = nodes[n];
    Section& section = node.section;
    const float ground = land.ground[node.bed];
    const bool afloat = ground <= land.sea || course.in_lake(node);
    section.banked = afloat ? 0 : 1;
    section.surface = afloat ? land.level[node.bed] : std::min(upstream[n], ground - kFreeboard * section.depth);
    section.surface = std::max(section.surface, land.sea);
    if (node.next != kNone) upstream[node.next] = std::min(upstream[node.next], section.surface);
  }
  for (std::size_t n = nodes.size(); n-- > 0;) {
    RiverNode& node = nodes[n];
    Section& section = node.section;
    const float ground = land.ground[node.bed];
    if (node.next != kNone) {
      // A tributary cuts its own way down into a gorge; and a lake holds back the rivers that feed it.
      const Section& next = nodes[node.next].section;
      const auto notch = float(next.cut - kSteepestNotch * course.distance(node.cell, nodes[node.next].cell));
      if (section.banked > 0) section.surface = std::min(section.surface, ground - notch);
      section.surface = std::max(section.surface, next.surface);
    }
    section.cut = std::max(ground - section.surface, 0.0F);
  }
}

}  // namespace

std::vector<RiverNode> river_network(const FlowGraph& graph, const Flooded& land, const RiverSizes& sizes,
                                     const Course& course) {
  std::vector<RiverNode> nodes = find_nodes(graph, land, sizes);
  join(nodes);
  grade(nodes, land, course);
  return nodes;
}

}  // namespace esker::hydrology
