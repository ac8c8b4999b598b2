// Meshes of a window, and of the tiles that level of detail chooses.
#include <fmt/format.h>

#include "api/inside.h"
#include "core/normal.h"
#include "core/parallel.h"
#include "globe/ground.h"
#include "globe/selection.h"
#include "mesh/layout.h"

namespace esker {
namespace {

Vec3 inner(v1::Vector vector) { return {vector.x, vector.y, vector.z}; }

void check_mesh(const Terrain& terrain, const Window& window, std::optional<double> max_error) {
  const Grid& grid = terrain.world().grid;
  const Index side = max_error ? kMostRefinedSide : kMostGridSide;
  if (std::min(window.width, window.height) < 2 || std::max(window.width, window.height) > kMostMeshSide ||
      window.samples() > side * side) {
    throw InputError(fmt::format("a mesh has 2 to {} samples a side and no more than {} x {} in all, not {} x {}",
                                 kMostMeshSide, side, side, window.width, window.height),
                     "ask for another window, or for a large one in parts");
  }
  if (max_error && !(*max_error >= 0 && std::isfinite(*max_error))) {
    throw InputError(fmt::format("max_error is {}, and must be 0 or more metres", *max_error));
  }
  if (grid.planet && max_error) {
    throw InputError("max_error is for flat worlds", "leave it out, or let a TileSelector choose the detail");
  }
  terrain.heights().check_window(grid, window);
}

// Over vertices that are row-major.
void add_cells(v1::Mesh& mesh, Index width, Index height) {
  mesh.triangles.reserve(2 * (width - 1) * (height - 1));
  for (Index r = 0; r + 1 < height; ++r) {
    for (Index c = 0; c + 1 < width; ++c) {
      const auto north = std::uint32_t(r * width + c);
      const auto south = std::uint32_t(north + width);
      mesh.triangles.push_back({north, south, south + 1});
      mesh.triangles.push_back({south + 1, north + 1, north});
    }
  }
}

void drop_voids(v1::Mesh& mesh) {
  const auto is_void = [&](std::uint32_t vertex) { return std::isnan(mesh.positions[vertex][2]); };
  std::erase_if(mesh.triangles, [&](const auto& corners) { return std::ranges::any_of(corners, is_void); });
  std::vector<std::uint32_t> numbers(mesh.positions.size());
  std::uint32_t kept = 0;
  for (std::uint32_t i = 0; i < numbers.size(); ++i) {
    if (is_void(i)) continue;
    mesh.positions[kept] = mesh.positions[i];
    mesh.normals[kept] = mesh.normals[i];
    numbers[i] = kept++;
  }
  mesh.positions.resize(kept);
  mesh.normals.resize(kept);
  for (auto& corners : mesh.triangles) corners = {numbers[corners[0]], numbers[corners[1]], numbers[corners[2]]};
}

// `heights` has one more sample all round. A flat world's vertices are placed as in a file.
v1::Mesh full_mesh(const Grid& grid, const Window& window, ConstView heights, const Progress& progress) {
  const Extent ground = grid.extent_of(window);
  const Vec2 corner = ground.origin;
  const VertexLayout layout{ground.size, window.width, window.height};
  const Vec3 origin =
      grid.planet ? globe::vertex_position(grid, window.column + window.width / 2, window.row + window.height / 2, 0)
                  : Vec3{corner.x, corner.y, 0};
  v1::Mesh mesh{outer(origin), std::vector<Float3>(window.samples()), std::vector<Float3>(window.samples())};
  parallel_for(window.height, [&](Index r) {
    progress.check();
    const Index row = window.row + r;
    for (Index c = 0; c < window.width; ++c) {
      const Index column = window.column + c;
      const float height = sample_at(heights, column, row);
      mesh.positions[r * window.width + c] = grid.planet
                                                 ? narrowed(globe::vertex_position(grid, column, row, height) - origin)
                                                 : Float3{float(layout.x(c)), float(layout.y(r)), height};
      mesh.normals[r * window.width + c] = globe::vertex_normal(grid, heights, column, row);
    }
  });
  add_cells(mesh, window.width, window.height);
  return mesh;
}

// `heights` is the window, and can be read one sample past it.
v1::Mesh refined_mesh(const Grid& grid, ConstView heights, double max_error, const Progress& progress) {
  const Extent ground = grid.extent_of(heights.window);
  const VertexLayout layout{ground.size, heights.width(), heights.height()};
  const Triangulation made =
      refined_triangulation(heights, refine_options(max_error, 0, grid.wrap, layout.rounding()), progress);
  v1::Mesh mesh{{ground.origin.x, ground.origin.y, 0}};
  for (const auto [c, r] : made.points) {
    mesh.positions.push_back({float(layout.x(c)), float(layout.y(r)), heights(c, r)});
    const Float3 normal = unit_normal(heights, c, r, grid.spacing());
    mesh.normals.push_back(std::isnan(normal[2]) ? Float3{0, 0, 1} : normal);  // A void lies just outside the window.
  }
  mesh.triangles.resize(made.indices.size() / 3);
  for (std::size_t i = 0; i < made.indices.size(); ++i) mesh.triangles[i / 3][i % 3] = made.indices[i];
  return mesh;
}

globe::Camera inner(const v1::Camera& camera) {
  const Vec3 forward = normalized(inner(camera.forward));
  const Vec3 right = cross(forward, normalized(inner(camera.up)));
  if (!(length(right) > 1e-9)) {
    throw InputError("the camera's forward and up must be finite, not zero, and not along one line",
                     "to look straight down, let up point to the top of the picture, such as north");
  }
  return {inner(camera.position), forward,      cross(normalized(right), forward),
          camera.field_of_view,   camera.width, camera.height};
}

// An address within a merged tile, but for its first, names that address alone.
globe::TileId inner(const v1::TileId& address, const globe::Tiling& tiling) {
  const globe::TileId id{address.level, address.x, address.y};
  if (!tiling.contains(id)) throw InputError(fmt::format("there is no tile {}/{}/{}", id.level, id.x, id.y));
  return tiling.merged(id).x == id.x ? tiling.merged(id) : id;
}

}  // namespace

v1::Mesh v1::Terrain::mesh(const Window& window, std::optional<double> max_error, const Progress& progress) const {
  return api::call(state_->threads, progress, [&](const esker::Progress& told) {
    const esker::Terrain& terrain = state_->terrain;
    const esker::Grid& grid = terrain.world().grid;
    const esker::Window part = api::checked(window, grid);
    check_mesh(terrain, part, max_error);
    const Raster heights = terrain.heights().read(grid, part.grown({1, 1}), told);
    const Statistics statistics = statistics_of(heights.view().crop(part));
    check_finite(statistics);
    if (max_error && statistics.voids > 0) {
      throw esker::InputError("the window has voids, which a mesh with max_error cannot hold",
                              "fill them, avoid them, or leave out max_error");
    }
    if (max_error) return refined_mesh(grid, heights.view().crop(part), *max_error, told);
    Mesh full = full_mesh(grid, part, heights.view(), told);
    if (statistics.voids > 0) drop_voids(full);
    return full;
  });
}

struct v1::TileSelector::State {
  State(const esker::Terrain& terrain, api::Threads on, bool endless)
      : threads(std::move(on)), tiles(globe::TileMaker(terrain, {}, endless)) {}

  api::Threads threads;
  globe::TileCache tiles;
};

v1::TileSelector::TileSelector(const Terrain& terrain, const SelectorOptions& options) {
  const auto& source = Inside::of(terrain);
  api::run(source.threads, {},
           [&](const auto&) { state_ = std::make_shared<State>(source.terrain, source.threads, options.endless); });
}

std::vector<v1::Tile> v1::TileSelector::select(const Camera& camera, double tolerance, const Progress& progress) const {
  return api::call(state_->threads, progress, [&](const esker::Progress& told) {
    if (!(tolerance > 0 && std::isfinite(tolerance))) {
      throw esker::InputError(fmt::format("the tolerance is {}, and must be more than 0 pixels", tolerance));
    }
    const globe::Detail detail{.tolerance = tolerance};
    const globe::Selection selection = select_tiles(state_->tiles, inner(camera), detail, told);
    if (selection.tolerance > tolerance && told.on_warning) {
      told.on_warning(fmt::format("{} tiles are too few for a tolerance of {} pixels, so it is {:.3g}",
                                  detail.most_tiles, tolerance, selection.tolerance));
    }
    std::vector<Tile> tiles;
    tiles.reserve(selection.tiles.size());
    for (const auto& [tile, morphs] : selection.tiles) {
      tiles.push_back({{tile->id.level, tile->id.x, tile->id.y}, tile->error, morphs});
    }
    return tiles;
  });
}

std::int64_t v1::TileSelector::span(const TileId& id) const {
  return api::call(1, {}, [&](const auto&) { return inner(id, state_->tiles.tiling()).span; });
}

v1::Mesh v1::TileSelector::mesh(const Tile& tile, const Progress& progress) const {
  return api::call(state_->threads, progress, [&](const esker::Progress& told) {
    const globe::TileId id = inner(tile.id, state_->tiles.tiling());
    if (!std::ranges::all_of(tile.morphs, [](float morph) { return morph >= 0 && morph <= 1; })) {
      throw esker::InputError("a tile's morphs must be from 0 to 1");
    }
    const globe::SelectedTile selected{state_->tiles.get(id, told), tile.morphs};
    const globe::Tile& made = *selected.tile;
    Mesh result{outer(made.center)};
    for (Index r = 0; r < globe::kSide; ++r) {
      for (Index c = 0; c < globe::kSide; ++c) {
        const double morph = selected.morph(c, r);
        const auto [a, b] = made.sources(c, r);
        const Vec3 start = (widened(made.coarse.normals[a]) + widened(made.coarse.normals[b])) * 0.5;
        const Vec3 normal = start * (1 - morph) + widened(made.own.normals[r * globe::kSide + c]) * morph;
        result.positions.push_back(narrowed(selected.offset(c, r)));
        result.normals.push_back(narrowed(normalized(normal)));
      }
    }
    add_cells(result, globe::kSide, globe::kSide);
    return result;
  });
}

}  // namespace esker
