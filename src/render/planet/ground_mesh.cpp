#include "render/planet/ground_mesh.h"

#include "core/parallel.h"
#include "render/perspective/space.h"

namespace esker::planet {
namespace {

using globe::kCells;

// Each tile rounds its vertices to floats about its own centre, which leaves slits of some 1e-7 of its side between
// neighbours. So it gets a rim that slopes out and down, too narrow to see, and their rims cross beneath the slit.
constexpr Index kRimmedSide = globe::kSide + 2;
constexpr double kRim = 1e-5;  // Of the tile's diagonal.

std::vector<std::uint32_t> rimmed_indices() {
  std::vector<std::uint32_t> indices;
  for (Index row = 0; row + 1 < kRimmedSide; ++row) {
    for (Index column = 0; column + 1 < kRimmedSide; ++column) {
      for (const Index corner : {Index(0), kRimmedSide, kRimmedSide + 1, Index(0), kRimmedSide + 1, Index(1)}) {
        indices.push_back(std::uint32_t(row * kRimmedSide + column + corner));
      }
    }
  }
  return indices;
}

Vec3 rim_vertex(const globe::SelectedTile& tile, Index column, Index row) {
  const Index c = std::clamp<Index>(column, 0, kCells);
  const Index r = std::clamp<Index>(row, 0, kCells);
  const Compass& axes = tile.tile->box.axes;
  const Vec3 outward = axes.east * double(column - c) - axes.north * double(row - r) - axes.up;
  return tile.position(c, r) + outward * (kRim * length(tile.position(0, 0) - tile.position(kCells, kCells)));
}

}  // namespace

std::optional<Vec3> drawn_ground(const globe::Selection& selection, const globe::Tiling& tiling, Vec2 at) {
  std::optional<Vec3> highest;
  for (const globe::SelectedTile& tile : selection.tiles) {
    const Extent extent = tiling.extent(tile.tile->id);
    const double east = std::abs(at.y) == 90 ? 0 : std::remainder(at.x - extent.center().x, 360) / extent.size.x;
    const double south = (extent.center().y - at.y) / extent.size.y;
    if (std::max(std::abs(east), std::abs(south)) > 0.5) continue;
    const perspective::Cell cell(Vec2{east + 0.5, south + 0.5} * kCells, globe::kSide, globe::kSide);
    const Vec3 first = tile.position(cell.column, cell.row);
    const Vec3 last = tile.position(cell.column + 1, cell.row + 1);
    const Vec3 turn =
        cell.east > cell.south ? tile.position(cell.column + 1, cell.row) : tile.position(cell.column, cell.row + 1);
    const Vec3 point =
        first + (turn - first) * std::max(cell.east, cell.south) + (last - turn) * std::min(cell.east, cell.south);
    if (!highest || length(point) > length(*highest)) highest = point;
  }
  return highest;
}

std::vector<ViewMesh> ground_meshes(const globe::Selection& selection, const Lens& lens) {
  static const std::vector<std::uint32_t> indices = rimmed_indices();
  std::vector<ViewMesh> meshes(selection.tiles.size(), {{}, indices});
  parallel_for(std::ssize(meshes), [&](Index i) {
    const globe::SelectedTile& tile = selection.tiles[i];
    std::vector<Vec3>& vertices = meshes[i].vertices;
    vertices.reserve(kRimmedSide * kRimmedSide);
    for (Index row = -1; row <= kCells + 1; ++row) {
      for (Index column = -1; column <= kCells + 1; ++column) {
        const bool rim = std::min(column, row) < 0 || std::max(column, row) > kCells;
        vertices.push_back(lens.to_view(rim ? rim_vertex(tile, column, row) : tile.position(column, row)));
      }
    }
  });
  return meshes;
}

}  // namespace esker::planet
