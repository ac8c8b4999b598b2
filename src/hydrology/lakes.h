// The hollows that are large enough to be lakes.
#pragma once

#include "hydrology/watershed.h"

namespace esker::hydrology {

struct Lakes {
  static constexpr Cell kNone = -1;

  Cells<Cell> number;  // Of the lake that holds each cell, or has it on its shore.
  std::vector<float> levels;
};

// `smallest` is in square kilometres, of which the topology's unit of area has `unit_area`.
template <Topology T>
Lakes find_lakes(const T& topology, const Flooded& land, double unit_area, double smallest) {
  const double least_depth = land.relief.span() / 2000;  // On average. A shallower hollow is a flaw in a plain.
  Lakes lakes{Cells<Cell>(topology.cells(), Lakes::kNone)};
  Cells<bool> seen(topology.cells(), false);
  std::vector<Cell> wet;
  for (Cell first = 0; first < topology.cells(); ++first) {
    if (seen[first] || land.outlets[first] != 0 || !(land.ground[first] < land.level[first])) continue;
    std::vector<Cell> hollow{first};  // The cells under one sheet of water.
    seen[first] = true;
    double area = 0;
    double volume = 0;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t k = 0; k < hollow.size(); ++k) {
      const Cell i = hollow[k];
      area += topology.area(i);
      volume += topology.area(i) * (land.level[i] - land.ground[i]);
      topology.around(i).each_neighbour([&](Cell step, double /*distance*/) {
        const Cell next = i + step;
        if (seen[next] || land.level[next] != land.level[first] || !(land.ground[next] < land.level[next])) return;
        seen[next] = true;
        hollow.push_back(next);
      });
    }
    if (area * unit_area < smallest || volume < least_depth * area) continue;
    for (const Cell i : hollow) lakes.number[i] = Cell(lakes.levels.size());
    lakes.levels.push_back(land.level[first]);
    wet.insert(wet.end(), hollow.begin(), hollow.end());
  }
  for (const Cell i : wet) {
    topology.around(i).each_neighbour([&](Cell step, double /*distance*/) {
      if (lakes.number[i + step] == Lakes::kNone) lakes.number[i + step] = lakes.number[i];
    });
  }
  return lakes;
}

}  // namespace esker::hydrology
