// Where rain stands, and where it runs, on land that has hollows and flats.
#pragma once

#include <optional>
#include <queue>

#include "core/hash.h"
#include "core/maths.h"
#include "hydrology/flood.h"
#include "hydrology/routing.h"

namespace esker::hydrology {

enum class Hollows {
  fill,   // Each is full of water.
  drain,  // Each is empty, with a trench from its floor through its rim.
};

// Land on which no water is trapped. It leaves by the sea, the edges and voids; failing those, by the lowest cell.
struct Flooded {
  // Leaves the hollows as they are: `flood` is what to call. `edges` is 1 on the mesh's edges.
  Flooded(Cells<float> heights, Outlets edges, std::optional<double> sea_level);

  std::size_t bytes() const { return ground.bytes() + level.bytes() + outlets.bytes() + voids.bytes(); }

  float sea;            // Its level; minus infinity if there is none.
  Range relief;         // Of the ground, voids aside.
  Cells<float> ground;  // A void is as low as the lowest ground, or the sea.
  Cells<float> level;   // The water's surface, or a trench's floor; elsewhere, the ground.
  Outlets outlets;
  Cells<std::uint8_t> voids;
};

template <Topology T>
Flooded flood(const T& topology, Cells<float> heights, std::optional<double> sea_level, Hollows hollows) {
  Outlets edges(topology.cells());
  each_cell(topology.cells(),
            [&topology, edge = edges.data()](Index i) { edge[i] = topology.on_edge(Cell(i)) ? 1 : 0; });
  Flooded land(std::move(heights), std::move(edges), sea_level);
  (hollows == Hollows::fill ? fill_hollows<T> : breach<T>)(topology, land.level, land.outlets, 0);
  return land;
}

namespace detail {

// What it costs water to cross each cell of a flat. Smooth noise makes it meander, and it favours a lake's deeps.
Cells<float> resistance_of(const Topology auto& topology, const Flooded& land) {
  Cells<float> costs(topology.cells());
  each_cell(costs.size(), [cost = costs.data()](Index i) { cost[i] = float(signed_unit(mix(0, i))); });
  costs = blurred(topology, costs, 4);
  each_cell(costs.size(), [cost = costs.data(), level = land.level.data(), ground = land.ground.data(),
                           shallow = float(std::max(land.relief.span() / 500, 1e-6))](Index i) {
    const float depth = positive(level[i] - ground[i]);
    cost[i] = maths::square(greater(1 + 4 * cost[i], 0.2F)) / (1 + depth / shallow);
  });
  return costs;
}

// Each cell with no lower neighbour takes the cheapest way to where its flat spills (Dijkstra 1959).
void cross_flats(const Topology auto& topology, const Flooded& land, FlowGraph& graph) {
  using Visit = std::pair<double, Cell>;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> front;
  const Cells<float> resistance = resistance_of(topology, land);
  constexpr double kUnreached = std::numeric_limits<double>::infinity();
  Cells<double> cost(topology.cells());
  each_cell(cost.size(), [&](Index i) { cost[i] = graph.receiver[i] == i && land.outlets[i] == 0 ? kUnreached : 0; });

  const auto offer = [&](Cell to, Cell from, double distance) {
    if (land.level[from] > land.level[to]) return;
    const double total = cost[from] + resistance[to] * distance;
    if (!(total < cost[to])) return;
    cost[to] = total;
    graph.receiver[to] = graph.other[to] = from;
    graph.other_share[to] = 0;
    graph.distance[to] = float(distance);
    front.emplace(total, to);
  };
  for (Cell i = 0; i < topology.cells(); ++i) {
    if (cost[i] == 0) continue;
    topology.around(i).each_neighbour([&](Cell step, double distance) {
      if (cost[i + step] == 0) offer(i, i + step, distance);
    });
  }
  while (!front.empty()) {
    const Visit visit = front.top();
    const Cell i = visit.second;
    front.pop();
    if (visit.first > cost[i]) continue;
    topology.around(i).each_neighbour([&](Cell step, double distance) { offer(i + step, i, distance); });
  }
}

}  // namespace detail

// The drainage area at which water becomes a stream, in the topology's units.
inline constexpr float kUsualStream = 100;

// Leads every cell's water to an outlet, never up `land.level`. It spreads between two neighbours (Tarboton 1997) until
// it drains an area of `stream`, and from there on keeps to one.
template <Topology T>
FlowGraph watershed(const T& topology, const Flooded& land, float stream) {
  FlowGraph graph(topology.rows());
  find_receivers(topology, land.level, land.outlets, {}, graph);
  detail::cross_flats(topology, land, graph);
  each_cell(topology.cells(), [&topology, area = graph.area.data()](Index i) { area[i] = topology.area(Cell(i)); });
  graph.accumulate_spreading(stream);
  return graph;
}

}  // namespace esker::hydrology
