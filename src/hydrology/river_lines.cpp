#include "hydrology/river_lines.h"

#include <utility>

namespace esker::hydrology {
namespace {

constexpr int kNone = RiverNode::kNone;

// A RiverNode with its place in the world.
struct Node {
  int next = kNone;
  int main_donor = kNone;
  int donors = 0;
  int order = 1;
  Vec2 step;   // To the next cell.
  Vec2 shift;  // From the cell to the smoothed line.
  RiverPoint point;
};

std::vector<Node> placed_network(const Grid& grid, const FlowGraph& graph, const Flooded& land, const LakeMap& lakes,
                                 const RiverSizes& sizes) {
  const auto width = Cell(grid.written().width);
  const auto position = [&](Cell i) { return grid.position(i % width, i / width); };
  const auto way = [](Cell from, Cell to) { return std::abs(to - from) > 1 ? (to > from ? -1 : 1) : to - from; };
  const auto step = [&](Cell from, Cell to) {
    return Vec2{way(from % width, to % width) * grid.spacing().x, -way(from / width, to / width) * grid.spacing().y};
  };
  const Course course{.distance = [&](Cell from, Cell to) { return length(step(from, to)); },
                      .in_lake =
                          [&](const RiverNode& node) {
                            return lakes.claims(node.bed) &&
                                   land.ground[node.bed] <= lakes.near(position(node.cell)).level;
                          }};
  const std::vector<RiverNode> network = river_network(graph, land, sizes, course);
  std::vector<Node> nodes;
  nodes.reserve(network.size());
  for (const RiverNode& node : network) {
    const Vec2 onward = node.next != kNone ? step(node.cell, network[node.next].cell) : Vec2{};
    nodes.push_back(
        {node.next, node.main_donor, node.donors, node.order, onward, {}, {node.section, position(node.cell)}});
  }
  return nodes;
}

// Binomial passes that leave both ends where they are.
template <class Value>
void smooth(std::vector<Value>& values, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    Value before = values[0];
    for (std::size_t k = 1; k + 1 < values.size(); ++k) {
      before = std::exchange(values[k], ((before + values[k + 1]) + values[k] * 2) * 0.25);
    }
  }
}

// Smooths from `first` to its source, along the main stream. The node after `first` is settled already.
void smooth_stem(std::vector<Node>& nodes, int first) {
  const Node& mouth = nodes[nodes[first].next];
  std::vector<Node*> stem;
  std::vector<Vec2> cells{{}};
  std::vector<double> surfaces{mouth.point.surface};
  for (int n = first; n != kNone; n = nodes[n].main_donor) {
    stem.push_back(&nodes[n]);
    cells.push_back(cells.back() - nodes[n].step);
    surfaces.push_back(nodes[n].point.surface);
  }
  std::vector<Vec2> line = cells;
  line[0] = mouth.shift;
  smooth(line, 4);
  smooth(surfaces, 4);
  float below = mouth.point.surface;
  for (std::size_t k = 0; k < stem.size(); ++k) {
    stem[k]->shift = line[k + 1] - cells[k + 1];
    RiverPoint& point = stem[k]->point;
    if (point.banked > 0) point.surface = std::min(point.surface, float(surfaces[k + 1]));
    // A tributary is down at the river's level before it reaches the river's water.
    if (mouth.donors > 1 && point.banked > 0 && length(line[k] - line[0]) < mouth.point.width / 2) {
      point.cut += std::max(point.surface - below, 0.0F);
      point.surface = below;
    }
    below = point.surface = std::max(point.surface, below);
  }
  constexpr std::size_t kSpring = 6;  // Cells over which a river comes to its depth.
  for (std::size_t k = 0; k < std::min(kSpring, stem.size()); ++k) {
    stem[stem.size() - 1 - k]->point.depth *= float(k + 1) / (kSpring + 1);
  }
}

RiverPoint halfway(const RiverPoint& a, const RiverPoint& b, Vec2 at) {
  const auto mean = [&](float Section::*member) { return (a.*member + b.*member) / 2; };
  return {{mean(&Section::surface), mean(&Section::area), mean(&Section::width), mean(&Section::depth),
           mean(&Section::cut), mean(&Section::banked)},
          at};
}

// Has a point on each node, and one between each two from the four-point rule (Dyn, Levin & Gregory 1987).
River river_from(const std::vector<Node>& nodes, int first, const Grid& grid) {
  const auto leg = [&](const Node& node) { return node.step + nodes[node.next].shift - node.shift; };
  River river{.order = nodes[first].order};
  Vec2 laps;
  const auto point_of = [&](const Node& node) {
    RiverPoint point = node.point;
    point.at = point.at + node.shift + laps;
    return point;
  };
  river.points.push_back(point_of(nodes[first]));
  for (int n = first; nodes[n].next != kNone && (n == first || nodes[n].donors == 1); n = nodes[n].next) {
    const Node& node = nodes[n];
    const Node& next = nodes[node.next];
    const Vec2 jump = node.point.at + node.step - next.point.at;
    const Vec2 size = grid.extent.size;
    laps = laps + Vec2{size.x * std::round(jump.x / size.x), size.y * std::round(jump.y / size.y)};
    const RiverPoint from = river.points.back();
    RiverPoint to = point_of(next);
    if (next.donors > 1) {  // What the others bring belongs to the river below.
      to.area = from.area;
      to.width = from.width;
    }
    const Vec2 before = leg(node.main_donor != kNone ? nodes[node.main_donor] : node);
    const Vec2 after = leg(next.next != kNone && next.main_donor == n ? next : node);
    river.points.push_back(halfway(from, to, (from.at + to.at) * 0.5 + (before - after) * (1.0 / 16)));
    river.points.push_back(to);
  }
  return river;
}

}  // namespace

std::vector<River> trace_rivers(const Grid& grid, const FlowGraph& graph, const Flooded& land, const LakeMap& lakes,
                                const RiverSizes& sizes) {
  std::vector<Node> nodes = placed_network(grid, graph, land, lakes, sizes);
  for (int n = int(nodes.size()); n-- > 0;) {
    if (nodes[n].next == kNone) continue;
    const Node& next = nodes[nodes[n].next];
    if (next.next == kNone || next.main_donor != n) smooth_stem(nodes, n);
  }
  std::vector<River> rivers;
  for (int n = 0; n < std::ssize(nodes); ++n) {
    if (nodes[n].donors != 1 && nodes[n].next != kNone) rivers.push_back(river_from(nodes, n, grid));
  }
  return rivers;
}

}  // namespace esker::hydrology
