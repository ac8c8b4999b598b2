// Gives every cell a way downhill to an outlet, over the lowest passes. Both of these leave every cell at least `drop`
// above the next on that way: one by cutting through each hollow's rim, the other by raising its floor.
#pragma once

#include "hydrology/basins.h"

namespace esker::hydrology {

template <Topology T>
void breach(const T& topology, Cells<float>& heights, const Outlets& outlets, float drop) {
  const Bands bands(topology.rows());
  const Cells<Cell> way = ways_out(topology, bands, heights, outlets);
  const std::vector<Cell> blocked =
      bands.cells_where([&](Cell i) { return heights[way[i]] > heights[i] - drop && way[i] != i; });
  // Only cells downstream of those can be cut. Each waits for the ways that meet in it, so it is passed once.
  Cells<std::uint8_t> waiting(topology.cells(), 0);
  for (Cell i : blocked) {
    while (waiting[i]++ == 0 && way[i] != i) i = way[i];
  }
  for (Cell i : blocked) {
    for (; --waiting[i] == 0 && way[i] != i; i = way[i]) heights[way[i]] = lesser(heights[way[i]], heights[i] - drop);
  }
}

template <Topology T>
void fill_hollows(const T& topology, Cells<float>& heights, const Outlets& outlets, float drop) {
  const Bands bands(topology.rows());
  const Cells<Cell> way = ways_out(topology, bands, heights, outlets);
  const auto too_low = [&](Cell i) { return heights[i] < heights[way[i]] + drop && way[i] != i; };
  Cells<bool> settled(topology.cells(), false);
  std::vector<Cell> stack;  // The top one's way out is settled.
  for (const Cell start : bands.cells_where(too_low)) {
    for (Cell i = start; !settled[i]; i = way[i]) {
      settled[i] = true;
      stack.push_back(i);
    }
    while (!stack.empty()) {
      const Cell i = stack.back();
      stack.pop_back();
      if (!too_low(i)) continue;
      heights[i] = heights[way[i]] + drop;
      topology.around(i).each_neighbour([&](Cell step, double /*distance*/) {
        const Cell donor = i + step;
        if (way[donor] != i || settled[donor]) return;
        settled[donor] = true;
        stack.push_back(donor);
      });
    }
  }
}

}  // namespace esker::hydrology
