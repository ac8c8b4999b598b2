// The topology of a whole planet: the samples of a cube sphere, face after face. All cells count as unit squares.
#pragma once

#include "hydrology/cube.h"
#include "hydrology/shape.h"

namespace esker::hydrology {

// Steps to a cell's eight neighbours, clockwise from the west. Past an edge, a diagonal is not the sum of its sides.
struct Ring {
  std::array<Cell, 8> steps{};

  void each_neighbour(auto visit) const {
    for (int k = 0; k < 8; ++k) visit(steps[k], k % 2 == 0 ? 1.0 : std::numbers::sqrt2);
  }
  void each_facet(const float* z, Index i, auto visit) const {
    for (int k = 0; k < 8; k += 2) {
      const Cell one = steps[k + 1];
      const Cell another = steps[(k + 7) % 8];
      const Cell corner = z[i + one] < z[i + another] ? one : another;
      visit(Facet{steps[k], corner, z[i] - z[i + steps[k]], z[i] - z[i + corner]});
    }
  }
};

inline float soft(const float* values, Index i, const Ring& ring) {
  float sum = 4 * values[i];
  for (int k = 0; k < 8; k += 2) sum += 2 * values[i + ring.steps[k]] + values[i + ring.steps[k + 1]];
  return sum / 16;
}

// A sample on an edge has a cell in each face that shares it. All but the one at its home are spare: they have no
// neighbours, and must be outlets. So must cells within one of a corner, whose neighbours are not mutual.
class CubeMesh {
 public:
  explicit CubeMesh(Cube cube);

  const Cube& cube() const { return cube_; }
  // The faces, one beneath another.
  const Shape& shape() const { return shape_; }
  Site site_of(Cell i) const;
  // `site` is on a face.
  Cell cell_of(Site site) const;
  bool is_spare(Cell i) const { return slots_[i] == 0; }

  Cell cells() const { return shape_.cells(); }
  // One, so the solvers take one thread where order matters.
  CellRows rows() const { return {{0, cells()}}; }
  static constexpr float area(Cell /*i*/) { return 1; }
  static constexpr bool on_edge(Cell /*i*/) { return false; }
  Ring around(Cell i) const {
    const Cell south = shape_.width;
    if (slots_[i] >= 0) return rings_[slots_[i]];
    return {{-1, -1 - south, -south, 1 - south, 1, 1 + south, south, south - 1}};
  }
  void each_around(auto visit) const {
    shape_.each_around(visit);
    for (const Cell i : rim_) visit(i, rings_[slots_[i]]);
  }
  void each_link(Cell /*row*/, auto visit) const {
    for (Cell i = 0; i < cells(); ++i) visit(i, around(i).steps);
  }

 private:
  Cube cube_;
  Shape shape_;
  std::vector<Cell> rim_;    // The cells that are on or beside an edge.
  std::vector<Ring> rings_;  // Theirs. The first is a spare cell's.
  Cells<Cell> slots_;        // In that, or -1.
};

}  // namespace esker::hydrology
