#include "city/extrusion.h"

#include "city/chart.h"
#include "core/hash.h"

namespace esker::city {
namespace {

// Plaster, limestone, sandstone, concrete, brick and steel.
constexpr std::array<Rgb, 6> kWalls{
    {{226, 220, 207}, {214, 203, 180}, {203, 183, 155}, {196, 195, 190}, {184, 145, 124}, {176, 186, 194}}};
// Slate, felt, gravel, tile and zinc.
constexpr std::array<Rgb, 5> kRoofs{
    {{112, 116, 124}, {124, 119, 114}, {152, 146, 135}, {152, 110, 92}, {138, 144, 148}}};

Rgb one_of(std::span<const Rgb> colors, Hash hash) {
  const Rgb color = colors[hash % colors.size()];
  const double light = 1 + 0.06 * signed_unit(hash);
  return {std::uint8_t(color.red * light), std::uint8_t(color.green * light), std::uint8_t(color.blue * light)};
}

}  // namespace

Paint paint_of(const Building& building) {
  const Hash hash = building.whole != 0 ? building.whole : mix_text(0, building.id);
  return {one_of(kWalls, hash), one_of(kRoofs, scramble(hash))};
}

void extrude(const Tiling& tiling, const Polygon& footprint, Range heights, bool raised, Paint paint, CityMesh& into) {
  Mesh& mesh = into.mesh;
  const auto local = [&](std::uint32_t corner, double height) {
    return along(into.axes, tiling.position(footprint.corners[corner], height) - into.origin);
  };
  const auto add = [&](Vec3 position, Vec3 normal, Rgb color) {
    mesh.positions.push_back({float(position.x), float(position.y), float(position.z)});
    mesh.normals.push_back({float(normal.x), float(normal.y), float(normal.z)});
    mesh.colors.push_back(color);
  };
  const Compass compass = tiling.compass(footprint.corners[0]);
  const Vec3 up = along(into.axes, compass.up);

  footprint.for_each_edge([&](std::uint32_t from, std::uint32_t to) {
    const std::array wall{local(from, heights.low), local(to, heights.low), local(to, heights.high),
                          local(from, heights.high)};
    const Vec3 outward = cross(wall[1] - wall[0], up);
    const Vec3 normal = length(outward) > 0 ? normalized(outward) : along(into.axes, compass.east);
    const auto first = std::uint32_t(mesh.positions.size());
    for (const Vec3 corner : wall) add(corner, normal, paint.walls);
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(first + corner);
  });

  const auto add_level = [&](double height, Vec3 normal, Rgb color, const std::vector<std::uint32_t>& triangles) {
    const auto first = std::uint32_t(mesh.positions.size());
    for (std::uint32_t i = 0; i < footprint.corners.size(); ++i) add(local(i, height), normal, color);
    for (const std::uint32_t corner : triangles) mesh.indices.push_back(first + corner);
  };
  add_level(heights.high, up, paint.roof, footprint.triangles);
  if (raised)
    add_level(heights.low, up * -1, paint.walls, std::vector(footprint.triangles.rbegin(), footprint.triangles.rend()));
}

}  // namespace esker::city
