// What flooding and routing ask of a mesh: each cell's area and neighbours. It may cover a plane, a torus or a sphere.
// Lengths are in a unit of the topology's choosing, about one cell, and areas in that unit squared.
#pragma once

#include <concepts>
#include <vector>

#include "hydrology/cells.h"

namespace esker::hydrology {

// Cells are numbered row by row, and a cell's neighbours lie in its own row or the two beside it; the last row is
// beside the first. Any mesh has such rows: the levels of a breadth-first search. Threads take runs of rows.
struct CellRows {
  std::vector<Cell> starts;  // The first cell of each row, and then the number of cells.

  Cell count() const { return Cell(starts.size()) - 1; }
  Cell cells() const { return starts.back(); }
  // For a row past the last, the number of cells.
  Cell start(Index row) const { return starts[std::min<Index>(row, count())]; }
};

// The triangle between a cell and two neighbours, `side` and `corner`. Its angle at the cell is acute.
struct Facet {
  Cell side = 0;  // Steps: what to add to the cell's number.
  Cell corner = 0;
  float side_drop = 0;  // How far each lies below the cell.
  float corner_drop = 0;
  float run = 1;    // The distance to `side`.
  float skew = 0;   // How much farther in that direction `corner` lies,
  float width = 1;  // and how far across it.
};

// A cell's surroundings:
//   each_neighbour(visit)           visit(step, distance), up to 100 times; a step may repeat, or be 0
//   each_facet(heights, i, visit)   visit(facet), for at least each one that may hold the steepest way down
//   soft(values, i, at)             a weighted mean of the cell and its neighbours
template <class T>
concept Neighbourhood = requires(const T at, const float* values, Index i, void (*neighbour)(Cell, double),
                                 void (*facet)(const Facet&)) {
  at.each_neighbour(neighbour);
  at.each_facet(values, i, facet);
  { soft(values, i, at) } -> std::same_as<float>;
};

// Besides what is checked here, it has:
//   each_around(visit)      visit(i, around(i)) for every cell; no call reads what another writes
//   each_link(row, visit)   visit(i, steps) for the row's cells in order; over all rows, the steps join each two
//                           neighbours at least once
template <class T>
concept Topology = requires(const T topology, Cell i) {
  { topology.cells() } -> std::same_as<Cell>;
  { topology.rows() } -> std::convertible_to<CellRows>;
  { topology.area(i) } -> std::same_as<float>;
  { topology.on_edge(i) } -> std::same_as<bool>;
  { topology.around(i) } -> Neighbourhood;
};

// Each pass replaces every value by the mean about it.
template <Topology T>
Cells<float> blurred(const T& topology, const Cells<float>& values, int passes) {
  const auto blur = [&](const Cells<float>& from, Cells<float>& to) {
    topology.each_around([z = from.data(), out = to.data()](Index i, auto at) { out[i] = soft(z, i, at); });
  };
  Cells<float> result(values.size());
  blur(values, result);
  Cells<float> spare = passes > 1 ? Cells<float>(values.size()) : Cells<float>();
  for (int pass = 1; pass < passes; ++pass) {
    blur(result, spare);
    std::swap(result, spare);
  }
  return result;
}

}  // namespace esker::hydrology
