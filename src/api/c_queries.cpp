// The C API: points, rays, meshes and level of detail.
#include <fmt/format.h>

#include <algorithm>

#include "api/c_handles.h"
#include "core/error.h"

using namespace esker::api::c;
namespace v1 = esker::v1;

namespace {

v1::Vector vector_of(esker_vector vector) { return {vector.x, vector.y, vector.z}; }
esker_vector c_vector(v1::Vector vector) { return {vector.x, vector.y, vector.z}; }

std::vector<v1::Point> points_of(const esker_point* points, size_t count) {
  std::vector<v1::Point> result;
  for (const esker_point& point : span_of(points, count, "points")) result.push_back({point.x, point.y});
  return result;
}

template <class Number>
void copy_triples(const std::vector<std::array<Number, 3>>& triples, Number* out, size_t length) {
  check_room(out, length, 3 * triples.size());
  for (const auto& triple : triples) out = std::copy(triple.begin(), triple.end(), out);
}

const v1::Tile& tile_of(const esker_tiles* tiles, size_t index) {
  check_index(index, the(tiles, "tiles").value.size());
  return tiles->value[index];
}

}  // namespace

esker_status esker_terrain_height(const esker_terrain* terrain, esker_point point, float* height) {
  return guarded([&] { the(height, "height") = terrain_of(terrain).height({point.x, point.y}); });
}

esker_status esker_terrain_normal(const esker_terrain* terrain, esker_point point, esker_vector* normal) {
  return guarded([&] { the(normal, "normal") = c_vector(terrain_of(terrain).normal({point.x, point.y})); });
}

esker_status esker_terrain_heights(const esker_terrain* terrain, const esker_point* points, size_t count, float* out,
                                   size_t length, const esker_progress* progress) {
  return guarded([&] {
    check_room(out, length, count);
    terrain_of(terrain).heights(points_of(points, count), {out, length}, progress_of(progress));
  });
}

esker_status esker_terrain_normals(const esker_terrain* terrain, const esker_point* points, size_t count,
                                   esker_vector* out, size_t length, const esker_progress* progress) {
  return guarded([&] {
    check_room(out, length, count);
    std::vector<v1::Vector> normals(count);
    terrain_of(terrain).normals(points_of(points, count), normals, progress_of(progress));
    std::ranges::transform(normals, out, c_vector);
  });
}

esker_status esker_terrain_field_at(const esker_terrain* terrain, const char* name, const esker_point* points,
                                    size_t count, float* out, size_t length, const esker_progress* progress) {
  return guarded([&] {
    check_room(out, length, count);
    terrain_of(terrain).field_at(text_of(name, "name"), points_of(points, count), {out, length}, progress_of(progress));
  });
}

esker_status esker_terrain_cast(const esker_terrain* terrain, esker_vector origin, esker_vector direction,
                                double max_distance, const esker_progress* progress, bool* hit, esker_vector* position,
                                esker_vector* normal, double* distance) {
  return guarded([&] {
    the(hit, "hit") = false;
    const auto found =
        terrain_of(terrain).cast(vector_of(origin), vector_of(direction), max_distance, progress_of(progress));
    if (!found) return;
    *hit = true;
    if (position != nullptr) *position = c_vector(found->position);
    if (normal != nullptr) *normal = c_vector(found->normal);
    if (distance != nullptr) *distance = found->distance;
  });
}

esker_status esker_terrain_mesh(const esker_terrain* terrain, esker_window window, const double* max_error,
                                const esker_progress* progress, esker_mesh** mesh) {
  return made(mesh, [&] {
    const auto error = max_error != nullptr ? std::optional(*max_error) : std::nullopt;
    return terrain_of(terrain).mesh(window_of(window), error, progress_of(progress));
  });
}

esker_status esker_mesh_counts(const esker_mesh* mesh, size_t* vertices, size_t* triangles) {
  return guarded([&] {
    the(vertices, "vertices") = the(mesh, "mesh").value.positions.size();
    the(triangles, "triangles") = mesh->value.triangles.size();
  });
}

esker_status esker_mesh_origin(const esker_mesh* mesh, esker_vector* origin) {
  return guarded([&] { the(origin, "origin") = c_vector(the(mesh, "mesh").value.origin); });
}

esker_status esker_mesh_positions(const esker_mesh* mesh, float* out, size_t length) {
  return guarded([&] { copy_triples(the(mesh, "mesh").value.positions, out, length); });
}

esker_status esker_mesh_normals(const esker_mesh* mesh, float* out, size_t length) {
  return guarded([&] { copy_triples(the(mesh, "mesh").value.normals, out, length); });
}

esker_status esker_mesh_triangles(const esker_mesh* mesh, uint32_t* out, size_t length) {
  return guarded([&] { copy_triples(the(mesh, "mesh").value.triangles, out, length); });
}

void esker_mesh_free(esker_mesh* mesh) { delete mesh; }

esker_status esker_selector_new(const esker_terrain* terrain, bool endless, esker_selector** selector) {
  return made(selector, [&] { return v1::TileSelector(terrain_of(terrain), {endless}); });
}

esker_status esker_selector_select(const esker_selector* selector, esker_vector position, esker_vector forward,
                                   esker_vector up, double field_of_view, int width, int height, double tolerance,
                                   const esker_progress* progress, esker_tiles** tiles) {
  return made(tiles, [&] {
    const v1::Camera camera{vector_of(position), vector_of(forward), vector_of(up), field_of_view, width, height};
    return the(selector, "selector").value.select(camera, tolerance, progress_of(progress));
  });
}

esker_status esker_selector_mesh(const esker_selector* selector, int level, int64_t x, int64_t y, const float* morphs,
                                 size_t length, const esker_progress* progress, esker_mesh** mesh) {
  return made(mesh, [&] {
    v1::Tile tile{.id = {level, x, y}};
    if (length != 0 && length != tile.morphs.size()) {
      throw esker::InputError(fmt::format("a tile has {} morphs, not {}", tile.morphs.size(), length));
    }
    std::ranges::copy(span_of(morphs, length, "morphs"), tile.morphs.begin());
    return the(selector, "selector").value.mesh(tile, progress_of(progress));
  });
}

esker_status esker_selector_span(const esker_selector* selector, int level, int64_t x, int64_t y, int64_t* span) {
  return guarded([&] { the(span, "span") = the(selector, "selector").value.span({level, x, y}); });
}

void esker_selector_free(esker_selector* selector) { delete selector; }

esker_status esker_tiles_count(const esker_tiles* tiles, size_t* count) {
  return guarded([&] { the(count, "count") = the(tiles, "tiles").value.size(); });
}

esker_status esker_tiles_id(const esker_tiles* tiles, size_t index, int* level, int64_t* x, int64_t* y) {
  return guarded([&] {
    const v1::TileId& id = tile_of(tiles, index).id;
    the(level, "level") = id.level;
    the(x, "x") = id.x;
    the(y, "y") = id.y;
  });
}

esker_status esker_tiles_error(const esker_tiles* tiles, size_t index, double* metres) {
  return guarded([&] { the(metres, "metres") = tile_of(tiles, index).error; });
}

esker_status esker_tiles_morphs(const esker_tiles* tiles, size_t index, float* out, size_t length) {
  return guarded([&] {
    const auto& morphs = tile_of(tiles, index).morphs;
    check_room(out, length, morphs.size());
    std::ranges::copy(morphs, out);
  });
}

void esker_tiles_free(esker_tiles* tiles) { delete tiles; }
