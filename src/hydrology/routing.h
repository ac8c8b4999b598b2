// Makes a flow graph from heights on any topology.
#pragma once

#include <cmath>

#include "hydrology/flow_graph.h"

namespace esker::hydrology {

struct Routing {
  std::uint32_t key = 0;
  // 0 follows the true way down, between two neighbours (D-infinity: Tarboton 1997). Otherwise each cell picks one
  // neighbour, whose slope has lost up to this share by chance, so that rivers wander.
  float wander = 0;
  // If true, which of a cell's two receivers comes first is drawn by hash; otherwise it is the nearer.
  bool dither = true;
  std::uint32_t draw = 0;  // Changes those draws, and nothing else.
  // Each cell's draw, from 0 to 1, for a window whose cells must draw alike in any other window. It outlives the call.
  const float* draws = nullptr;
};

namespace detail {

// Uniform in [0, 1).
inline float chance(std::uint32_t cell, std::uint32_t key) {
  return float(std::int32_t(shuffled(cell, key) >> 8)) * 0x1p-24F;
}

// A facet's geometry is chosen with ?:, which costs nothing where all facets are alike.
void follow_slope(const Topology auto& topology, const float* z, bool dither, auto draw, FlowGraph& graph) {
  topology.each_around([z, receiver = graph.receiver.data(), other = graph.other.data(),
                        share = graph.other_share.data(), distance = graph.distance.data(), draw,
                        spread = dither ? 1.0F : 0.0F](Index i, auto at) {
    float best = 0;        // The slope, squared.
    float best_along = 1;  // Its parts toward the facet's side, and across that.
    float best_across = 0;
    Facet way;
    at.each_facet(z, i, [&](const Facet& facet) {
      const float ahead = facet.run + facet.skew;
      const float along = facet.side_drop / facet.run;
      const float across = positive((facet.corner_drop - along * ahead) / facet.width);
      const bool past_corner = across * ahead > along * facet.width;  // Then the water runs along the edge to it.
      const float to_corner =
          positive(facet.corner_drop) * facet.corner_drop / (ahead * ahead + facet.width * facet.width);
      const float slope = pick(past_corner, to_corner, along * along + across * across);
      const bool better = slope > best;
      best = greater(slope, best);
      best_along = pick(better, pick(past_corner, ahead, along), best_along);
      best_across = pick(better, pick(past_corner, facet.width, across), best_across);
      way.side = pick(better, facet.side, way.side);
      way.corner = pick(better, facet.corner, way.corner);
      way.run = better ? (past_corner ? ahead : facet.run) : way.run;
      way.skew = better ? (past_corner ? 0 : facet.skew) : way.skew;
      way.width = better ? facet.width : way.width;
    });

    // How far from the side to the corner the water leaves the facet.
    const float aside = best_across * way.run / (best_along * way.width - best_across * way.skew);
    // A receiver with no share may lie uphill, so it is dropped.
    const Cell near = pick(aside < 1, way.side, way.corner);
    const Cell far = pick(aside > 0, way.corner, way.side);
    const bool to_far = 0.5F + spread * (draw(i) - 0.5F) < aside;
    receiver[i] = Cell(i) + pick(to_far, far, near);
    other[i] = Cell(i) + pick(to_far, near, far);
    share[i] = pick(to_far, 1 - aside, aside);
    const float x = way.run + aside * way.skew;
    const float y = aside * way.width;
    distance[i] = std::sqrt(x * x + y * y);
  });
}

void wander(const Topology auto& topology, const float* z, const Routing& routing, FlowGraph& graph) {
  topology.each_around([z, receiver = graph.receiver.data(), other = graph.other.data(),
                        share = graph.other_share.data(), distance = graph.distance.data(), key = routing.key,
                        most_lost = routing.wander](Index i, auto at) {
    float best = 0;
    float best_run = 1;
    Cell way = 0;
    std::uint32_t draw = 8 * std::uint32_t(i);
    at.each_neighbour([&](Cell step, double length) {
      const auto run = float(length);
      const float slope = (z[i] - z[i + step]) * (1 - most_lost * chance(draw++, key)) / run;
      best_run = pick(slope > best, run, best_run);
      way = pick(slope > best, step, way);
      best = greater(slope, best);
    });
    receiver[i] = other[i] = Cell(i) + way;
    share[i] = 0;
    distance[i] = best_run;
  });
}

}  // namespace detail

// Sets the graph's receivers, shares and distances.
template <Topology T>
void find_receivers(const T& topology, const Cells<float>& heights, const Outlets& outlets, const Routing& routing,
                    FlowGraph& graph) {
  if (routing.wander > 0) {
    detail::wander(topology, heights.data(), routing, graph);
  } else if (routing.draws != nullptr) {
    const auto given = [draws = routing.draws](Index i) { return draws[i]; };
    detail::follow_slope(topology, heights.data(), routing.dither, given, graph);
  } else {
    const auto hashed = [key = routing.key + routing.draw * 0x632BE5ABU](Index i) {
      return detail::chance(std::uint32_t(i), key);
    };
    detail::follow_slope(topology, heights.data(), routing.dither, hashed, graph);
  }
  each_cell(topology.cells(),
            [outlet = outlets.data(), first = graph.receiver.data(), second = graph.other.data()](Index i) {
              first[i] = pick(outlet[i] != 0, Cell(i), first[i]);
              second[i] = pick(outlet[i] != 0, Cell(i), second[i]);
            });
}

// Sets all of the graph. Each cell's area counts `rain` times, or once if that is empty.
template <Topology T>
void route(const T& topology, const Cells<float>& heights, const Outlets& outlets, const Cells<float>& rain,
           const Routing& routing, FlowGraph& graph) {
  find_receivers(topology, heights, outlets, routing, graph);
  float* const water = graph.area.data();
  if (rain.empty()) {
    each_cell(topology.cells(), [&topology, water](Index i) { water[i] = topology.area(Cell(i)); });
  } else {
    each_cell(topology.cells(),
              [&topology, water, fallen = rain.data()](Index i) { water[i] = topology.area(Cell(i)) * fallen[i]; });
  }
  graph.accumulate();
}

}  // namespace esker::hydrology
