#include "ops/water/network.h"

#include <utility>

#include "core/maths.h"

namespace esker::hydrology {
namespace {

constexpr int kNone = -1;

// A cell that a river passes through.
struct Node {
  Cell cell = 0;  // For a mouth in a void, which has no height, the cell before.
  int next = kNone;
  int main_donor = kNone;  // The one that drains most.
  int donors = 0;
  int order = 1;
  Vec2 step;   // To the next cell.
  Vec2 shift;  // From the cell to the smoothed line.
  RiverPoint point;
};

// Each node comes before its next. An outlet has one node for each river that reaches it.
std::vector<Node> find_nodes(const Flooded& land, const RiverSizes& sizes) {
  constexpr double kFewestCells = 16;  // With fewer, every cell would be a river.
  const auto threshold = float(std::max(sizes.threshold / land.cell_area(), kFewestCells));
  const Watershed watershed(land, std::min(threshold, Watershed::kUsualStream));
  const Cell width = land.shape.width;
  const auto way = [](Cell from, Cell to) { return std::abs(to - from) > 1 ? (to > from ? -1 : 1) : to - from; };

  std::vector<Node> nodes;
  const auto add = [&](Cell cell, float cells) {
    // Hydraulic geometry (Leopold & Maddock 1953): width grows as flow^0.5, and depth as flow^0.4.
    const double area = cells * land.cell_area();
    nodes.push_back(
        {.cell = cell,
         .point = {.at = land.grid.position(cell % width, cell / width),
                   .area = float(area),
                   .width = float(std::min(sizes.width * std::sqrt(area), land.grid.extent.longer_side() / 32)),
                   .depth = float(sizes.depth * maths::pow(area, 0.4))}});
    return int(nodes.size()) - 1;
  };
  Cells<int> node_of(land.shape, kNone);
  watershed.order().one_by_one([&](Cell i) {
    if (watershed.area()[i] >= threshold) node_of[i] = add(i, watershed.area()[i]);
  });
  // NOLINTNEXTLINE(modernize-loop-convert): `add` grows the list.
  for (int n = 0, inland = int(nodes.size()); n < inland; ++n) {
    const Cell from = nodes[n].cell;
    const Cell to = watershed.receiver(from);
    const int next = land.outlets[to] != 0 ? add(to, watershed.area()[from]) : node_of[to];
    if (land.voids[to] != 0) nodes[next].cell = from;
    nodes[n].next = next;
    nodes[n].step = {way(from % width, to % width) * land.grid.spacing().x,
                     -way(from / width, to / width) * land.grid.spacing().y};
  }
  return nodes;
}

// Strahler (1957): where two rivers of the highest order meet, the order rises by one.
void join(std::vector<Node>& nodes) {
  std::vector<int> highest(nodes.size());
  for (int n = 0; n < std::ssize(nodes); ++n) {
    const Node& node = nodes[n];
    if (node.next == kNone) continue;
    Node& next = nodes[node.next];
    if (next.donors++ == 0 || node.point.area > nodes[next.main_donor].point.area) next.main_donor = n;
    next.order = std::max(next.order, node.order + (node.order == highest[node.next] ? 1 : 0));
    highest[node.next] = std::max(highest[node.next], node.order);
  }
}

// Sets each surface a little under the ground, and no higher than any upstream.
void grade(std::vector<Node>& nodes, const Flooded& land, const Lakes& lakes) {
  constexpr float kFreeboard = 0.5F;  // Of the depth.
  constexpr double kSteepestNotch = 0.3;
  std::vector<float> upstream(nodes.size(), std::numeric_limits<float>::infinity());
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    Node& node = nodes[n];
    RiverPoint& point = node.point;
    const float ground = land.ground[node.cell];
    const bool afloat = ground <= land.sea || (lakes.claims(node.cell) && ground <= lakes.near(point.at).level);
    point.banked = afloat ? 0 : 1;
    point.surface = afloat ? land.level[node.cell] : std::min(upstream[n], ground - kFreeboard * point.depth);
    point.surface = std::max(point.surface, land.sea);
    if (node.next != kNone) upstream[node.next] = std::min(upstream[node.next], point.surface);
  }
  for (std::size_t n = nodes.size(); n-- > 0;) {
    Node& node = nodes[n];
    RiverPoint& point = node.point;
    const float ground = land.ground[node.cell];
    if (node.next != kNone) {
      // A tributary cuts its own way down into a gorge; and a lake holds back the rivers that feed it.
      const RiverPoint& next = nodes[node.next].point;
      const auto notch = float(next.cut - kSteepestNotch * length(node.step));
      if (point.banked > 0) point.surface = std::min(point.surface, ground - notch);
      point.surface = std::max(point.surface, next.surface);
    }
    point.cut = std::max(ground - point.surface, 0.0F);
  }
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
  const auto mean = [&](float RiverPoint::*member) { return (a.*member + b.*member) / 2; };
  return {at,
          mean(&RiverPoint::surface),
          mean(&RiverPoint::area),
          mean(&RiverPoint::width),
          mean(&RiverPoint::depth),
          mean(&RiverPoint::cut),
          mean(&RiverPoint::banked)};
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

std::vector<River> trace_rivers(const Flooded& land, const Lakes& lakes, const RiverSizes& sizes) {
  std::vector<Node> nodes = find_nodes(land, sizes);
  join(nodes);
  grade(nodes, land, lakes);
  for (int n = int(nodes.size()); n-- > 0;) {
    if (nodes[n].next == kNone) continue;
    const Node& next = nodes[nodes[n].next];
    if (next.next == kNone || next.main_donor != n) smooth_stem(nodes, n);
  }
  std::vector<River> rivers;
  for (int n = 0; n < std::ssize(nodes); ++n) {
    if (nodes[n].donors != 1 && nodes[n].next != kNone) rivers.push_back(river_from(nodes, n, land.grid));
  }
  return rivers;
}

}  // namespace esker::hydrology
