#include "server/studio/buildings.h"

#include <algorithm>
#include <numbers>
#include <set>

#include "formats/byte_stream.h"

namespace esker::server::studio {
namespace {

std::vector<Float3> in_space(std::vector<Float3> vectors, const Compass& axes) {
  for (Float3& vector : vectors) {
    vector = narrowed(axes.east * vector[0] + axes.north * vector[1] + axes.up * vector[2]);
  }
  return vectors;
}

}  // namespace

std::vector<CitySight> sights_of(const city::CityTree& tree, const globe::Tiling& tiling) {
  std::vector<CitySight> sights;
  std::size_t first = 0;
  for (const city::CityReport& city : tree.inventory().cities) {
    if (city.buildings == 0) continue;
    const auto corner = [&](std::size_t i) { return tree.inventory().buildings[first + i].footprint.corners.front(); };
    std::vector<Vec3> positions(city.buildings);
    Vec3 middle;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      positions[i] = tiling.position(corner(i), 0);
      middle = middle + positions[i] * (1 / double(positions.size()));
    }
    const auto from_middle = [&](Vec3 position) { return length(position - middle); };
    const auto central = std::size_t(std::ranges::min_element(positions, {}, from_middle) - positions.begin());
    middle = positions[central];
    const auto most = positions.begin() + city.buildings * 9 / 10;
    std::ranges::nth_element(positions, most, {}, from_middle);
    sights.push_back({city.name, corner(central), tree.heights_of(first + central).low, from_middle(*most)});
    first += positions.size();
  }
  return sights;
}

// Detail depends on distance and focal length alone, so the six faces of a cube agree with the camera and each other.
CitySelection select_around(const city::CityTree& tree, const globe::Camera& camera, double tolerance) {
  CitySelection selection{tree.select(camera, tolerance)};
  std::set taken(selection.seen.begin(), selection.seen.end());
  globe::Camera face = camera;
  face.width = face.height = Index(std::min(2 * camera.focal_length(), 1e9)) + 1;
  face.field_of_view = std::atan(double(face.height) / (2 * camera.focal_length())) * 360 / std::numbers::pi;
  const std::array axes{camera.right(), camera.forward, camera.up};
  for (std::size_t side = 0; side < 6; ++side) {
    face.forward = axes.at(side % 3) * (side < 3 ? 1 : -1);
    face.up = axes.at((side + 1) % 3);
    for (const city::CityNodeId node : tree.select(face, tolerance)) {
      if (taken.insert(node).second) selection.around.push_back(node);
    }
  }
  return selection;
}

std::string packed(const city::CityMesh& mesh) {
  const auto& [origin, axes, triangles, owners] = mesh;
  const std::set buildings(owners.begin(), owners.end());
  std::string body;
  append_bytes(body, std::array{origin.x, origin.y, origin.z, double(buildings.size()),
                                double(triangles.positions.size()), double(triangles.indices.size())});
  append_bytes(body, in_space(triangles.positions, axes));
  append_bytes(body, in_space(triangles.normals, axes));
  append_bytes(body, triangles.indices);
  append_bytes(body, triangles.colors);
  return body;
}

}  // namespace esker::server::studio
