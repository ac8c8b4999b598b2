#include "hydrology/cube_mesh.h"

namespace esker::hydrology {

CubeMesh::CubeMesh(Cube cube)
    : cube_(cube),
      shape_{Cell(cube.side + 1), Cell(cube.side + 1) * cube_sphere::kFaces},
      rings_(1),
      slots_(shape_.cells(), -1) {
  constexpr std::array<Site, 8> kSteps{{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}};
  const auto home_of = [&](Site site) { return cell_of(cube.way_home(site)(site)); };
  const auto near_edge = [&](Cell place) { return place < 2 || place > cube.side - 2; };
  for (Cell i = 0; i < cells(); ++i) {
    if (!near_edge(i % shape_.width) && !near_edge(i / shape_.width % shape_.width)) continue;
    rim_.push_back(i);
    const Site site = site_of(i);
    slots_[i] = home_of(site) == i ? Cell(rings_.size()) : 0;
    if (slots_[i] == 0) continue;
    Ring& ring = rings_.emplace_back();
    for (std::size_t k = 0; k < kSteps.size(); ++k) ring.steps[k] = home_of(site + kSteps[k]) - i;
  }
}

Site CubeMesh::site_of(Cell i) const {
  const Cell row = i / shape_.width;
  return {cube_.face(row / shape_.width).column + i % shape_.width, row % shape_.width};
}

Cell CubeMesh::cell_of(Site site) const {
  const int face = cube_.face_at(site.column);
  return Cell((Index(face) * shape_.width + site.row) * shape_.width + site.column - cube_.face(face).column);
}

}  // namespace esker::hydrology
