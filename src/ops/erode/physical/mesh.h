// The cells of a first level: a window of a plane, a torus, or all six faces of a planet.
#pragma once

#include "hydrology/cube_solvers.h"
#include "hydrology/flat_solvers.h"
#include "ops/erode/physical/lattice.h"

namespace esker::erosion::physical {

class Mesh {
 public:
  // `window` means nothing on a planet.
  Mesh(const Lattice& lattice, const Window& window);

  // Of its planes. Only on a flat world do its rows and columns say which cells are neighbours.
  const Shape& shape() const { return shape_; }
  // The windows of the lattice that its planes hold, one after another.
  const std::vector<Window>& windows() const { return windows_; }
  Site site_of(Cell i) const;
  // Whether no river may pass a cell: on a planet, the spare ones and those about a corner.
  bool is_wall(Cell i) const;

  // Gives work(topology), for one of hydrology's solvers.
  decltype(auto) solve(auto work) const { return cube_ ? work(*cube_) : work(shape_); }
  void each_neighbour(Cell i, auto visit) const {
    solve([&](const auto& topology) {
      topology.around(i).each_neighbour([&](Cell step, double /*distance*/) { visit(i + step); });
    });
  }

  // Joins what `make` gives for each window.
  Plane collect(const std::function<Plane(const Window&)>& make) const;
  // One of the windows, or on a planet any.
  Plane part_of(const Plane& plane, const Window& window) const;
  // For a flat filter that looks `reach` cells each way.
  Plane filtered(const Plane& plane, Index reach, const std::function<Plane(const Plane&)>& filter) const;

  Plane blurred(const Plane& plane, int passes = 1) const;
  // The mean of each value and those within about `radius` cells.
  Plane smoothed(const Plane& plane, float radius) const;
  Plane steepness_of(const Plane& plane) const;

  Plane draws(Purpose purpose, int variant) const;
  Plane grain(Purpose purpose, int blurs) const;
  // Smoothed noise with a mean of 0 and a deviation of 1. It is the same in any window, but for rounding.
  Plane broad_grain(Purpose purpose, Cell radius) const;

 private:
  const Lattice& lattice_;
  std::optional<CubeMesh> cube_;
  Shape shape_;
  std::vector<Window> windows_;
};

}  // namespace esker::erosion::physical
