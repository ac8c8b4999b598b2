// The topology of flat worlds: square cells with eight neighbours, on a plane or a torus.
#pragma once

#include <array>
#include <numbers>

#include "core/grid.h"
#include "hydrology/topology.h"

namespace esker::hydrology {

// What to add to a cell to reach its neighbours. At an edge that does not wrap, the step is 0.
struct Around {
  Cell west = 0;
  Cell east = 0;
  Cell north = 0;
  Cell south = 0;

  void each_neighbour(auto visit) const {
    visit(west, 1.0);
    visit(east, 1.0);
    visit(north, 1.0);
    visit(south, 1.0);
    visit(north + west, std::numbers::sqrt2);
    visit(north + east, std::numbers::sqrt2);
    visit(south + west, std::numbers::sqrt2);
    visit(south + east, std::numbers::sqrt2);
  }

  // The two facets of a side are mirror images, so the one with the lower corner is the steeper.
  void each_facet(const float* z, Index i, auto visit) const {
    const auto side = [&](Cell step, Cell one_way, Cell other_way) {
      const float one = z[i] - z[i + step + one_way];
      const float another = z[i] - z[i + step + other_way];
      visit(Facet{step, step + pick(one > another, one_way, other_way), z[i] - z[i + step], greater(one, another)});
    };
    side(west, north, south);
    side(east, south, north);
    side(north, east, west);
    side(south, west, east);
  }
};

// The 3 x 3 binomial mean about a cell.
inline float soft(const float* values, Index i, Around around) {
  const auto row = [&](Index j) { return (values[j + around.west] + values[j + around.east]) + 2 * values[j]; };
  return ((row(i + around.north) + row(i + around.south)) + 2 * row(i)) * (1.0F / 16);
}

// A cell's number is row * width + column, and its side is the unit of length. A wrapped shape leaves out its repeated
// edges.
struct Shape {
  Cell width = 0;
  Cell height = 0;
  bool wrap = false;

  static Shape of(const Grid& grid) { return {Cell(grid.written().width), Cell(grid.written().height), grid.wrap}; }

  Cell cells() const { return width * height; }
  CellRows rows() const {
    CellRows rows;
    for (Cell y = 0; y <= height; ++y) rows.starts.push_back(y * width);
    return rows;
  }
  static constexpr float area(Cell /*i*/) { return 1; }
  Shape doubled() const { return {2 * width - (wrap ? 0 : 1), 2 * height - (wrap ? 0 : 1), wrap}; }
  Shape halved() const { return {(width + 1) / 2, (height + 1) / 2, wrap}; }
  Around around(Cell x, Cell y) const {
    const Cell lap = wrap ? width - 1 : 0;
    const Cell drop = wrap ? (height - 1) * width : 0;
    return {x > 0 ? -1 : lap, x < width - 1 ? 1 : -lap, y > 0 ? -width : drop, y < height - 1 ? width : -drop};
  }
  Around around(Cell i) const { return around(i % width, i / width); }
  bool on_edge(Cell x, Cell y) const { return !wrap && (x == 0 || y == 0 || x == width - 1 || y == height - 1); }
  bool on_edge(Cell i) const { return on_edge(i % width, i / width); }

  // Calls visit(y) for every row, in parallel if there is enough to share.
  void each_row(auto visit) const {
    const Cell a_task = std::max(cells_a_task(cells()) / std::max(width, 1), 1);
    parallel_for(ceil_div(height, a_task), [&](Index part) {
      const Cell first = Cell(part) * a_task;
      run_rows_widest(visit, first, std::min(first + a_task, height));
    });
  }
  // These two call visit(cell) and visit(cell, around) on SIMD lanes, so no call may read what another writes.
  void each_cell(auto visit) const { hydrology::each_cell(cells(), visit); }
  void each_around(auto visit) const {
    each_row([&](Cell y) {
      const auto body = visit;
      const Index first = Index(y) * width;
      const Index last = first + width - 1;
      const Around edge = around(0, y);
      const Cell north = edge.north;
      const Cell south = edge.south;
      for (Index i = first; i <= last; i += std::max(width - 1, 1)) body(i, around(Cell(i - first), y));
#pragma omp simd
      for (Index i = first + 1; i < last; ++i) body(i, Around{-1, 1, north, south});
    });
  }
  void each_link(Cell y, auto visit) const {
    for (Cell x = 0, i = y * width; x < width; ++x, ++i) {
      const auto [west, east, north, south] = around(x, y);
      visit(i, std::array{east, south + west, south, south + east});
    }
  }
};

}  // namespace esker::hydrology
