#include "ops/erode/physical/unfolded.h"

#include "hydrology/flat_solvers.h"

namespace esker::erosion::physical {
namespace {

struct TurnedShape : Shape {
  Window window;
  std::span<const Sheet> turned;

  void each_around(auto visit) const {
    Shape::each_around(visit);
    for (const auto& [part, home] : turned) {
      const Motion back = home.inverse();
      for (Index r = part.row - window.row; r < part.end_row() - window.row; ++r) {
        for (Index c = part.column - window.column; c < part.end_column() - window.column; ++c) {
          const Around at = around(Cell(c), Cell(r));
          const auto step = [&](Site own) {
            const Site way = back.turned(own);
            if (way.column != 0) return way.column > 0 ? at.east : at.west;
            return way.row > 0 ? at.south : at.north;
          };
          visit(r * width + c, Around{step({-1, 0}), step({1, 0}), step({0, -1}), step({0, 1})});
        }
      }
    }
  }
};

}  // namespace

Unfolded::Unfolded(const Lattice& lattice, int level, const Window& window) : window_(window) {
  const std::optional<Cube> cube = lattice.cube_at(level);
  if (!cube || cube->face(cube->face_at(window.column)).grown({-3, -3}).contains(window)) return;
  cube_ = cube;
  turned_ = cube->sheets(window);
  std::erase_if(turned_, [](const Sheet& sheet) { return !sheet.home.turns(); });
}

Plane Unfolded::blurred(const Plane& plane, int passes) const {
  if (turned_.empty()) return erosion::blurred(plane, passes);
  return {plane.shape(), hydrology::blurred(TurnedShape{plane.shape(), window_, turned_}, plane, passes)};
}

Cells<Cell> Unfolded::receivers(const Plane& heights, const Outlets& outlets, const Plane& draws,
                                Index clearance) const {
  const Shape shape = heights.shape();
  FlowGraph graph(shape.rows());
  if (turned_.empty()) {
    find_receivers(shape, heights, outlets, {.draws = draws.data()}, graph);
  } else {
    find_receivers(TurnedShape{shape, window_, turned_}, heights, outlets, {.draws = draws.data()}, graph);
  }
  for (Cell i = 0; cube_ && i < shape.cells(); ++i) {
    const Site own = site_of(i);
    const Site next = cube_->original(site_of(graph.receiver[i]));
    const bool flows = cube_->original(own) == own && window_.contains({next.column, next.row, 1, 1}) &&
                       std::min(cube_->from_corner(own), cube_->from_corner(next)) > clearance;
    graph.receiver[i] = flows ? Cell((next.row - window_.row) * window_.width + next.column - window_.column) : i;
  }
  return std::move(graph.receiver);
}

bool Unfolded::is_before(Cell one, Cell other) const {
  if (!cube_) return one < other;
  const auto rank = [&](Cell i) {
    const Site home = cube_->way_home(site_of(i))(site_of(i));
    return std::pair(home.row, home.column);
  };
  return rank(one) < rank(other);
}

}  // namespace esker::erosion::physical
