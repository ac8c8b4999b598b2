#include "formats/quantized_mesh.h"

#include <array>
#include <bit>
#include <stdexcept>

namespace esker {
namespace {

constexpr int kTop = 32767;  // The highest code of a coordinate.
constexpr std::size_t kMostVertices = 65536;
enum Extension : std::uint8_t { kNormals = 1, kWaterMask = 2 };

using Codes = std::array<int, 3>;  // East, north, up.

template <class... Values>
void put(std::string& bytes, const Values&... values) {
  static_assert(std::endian::native == std::endian::little);
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

int code_of(double share) { return int(std::floor(share * kTop + 0.5)); }

struct Sphere {
  Vec3 center;
  double radius = 0;
};

Sphere sphere_round(const std::vector<Vec3>& points) {
  std::array<Range, 3> box;
  for (const auto& [x, y, z] : points) {
    box[0].include({x, x});
    box[1].include({y, y});
    box[2].include({z, z});
  }
  Sphere sphere{{box[0].middle(), box[1].middle(), box[2].middle()}};
  for (const Vec3& point : points) sphere.radius = std::max(sphere.radius, length(point - sphere.center));
  return sphere;
}

// The lowest point above `middle` that is in sight whenever any of `points` is, in radii of the figure.
Vec3 horizon_point(const Ellipsoid& figure, Vec3 middle, const std::vector<Vec3>& points) {
  // A hemisphere has no such point. A merely distant one hides mountains just over the tile's edge from a low camera;
  // this one's square overflows in CesiumJS's test, which then never hides the tile.
  constexpr double kNeverHidden = 1e200;
  const auto scaled = [&](Vec3 p) {
    return Vec3{p.x / figure.equatorial, p.y / figure.equatorial, p.z / figure.polar};
  };
  const Vec3 direction = normalized(scaled(middle));
  double least = 1;  // The cosine of a point's angle from `direction` plus that from the point to its horizon.
  for (const Vec3& point : points) {
    const Vec3 unit = normalized(scaled(point));
    const double reach = std::max(1.0, length(scaled(point)));
    least =
        std::min(least, (dot(unit, direction) - length(cross(unit, direction)) * std::sqrt(reach * reach - 1)) / reach);
  }
  return direction * (least > 1e-9 ? 1 / least : kNeverHidden);
}

// Cigolle et al. (2014), "A survey of efficient representations for independent unit vectors".
std::array<std::uint8_t, 2> octahedral(Vec3 normal) {
  Vec2 flat = normal.ground() * (1 / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z)));
  if (normal.z < 0) flat = {std::copysign(1 - std::abs(flat.y), flat.x), std::copysign(1 - std::abs(flat.x), flat.y)};
  return {std::uint8_t(flat.x * 127.5 + 128), std::uint8_t(flat.y * 127.5 + 128)};
}

void put_header(std::string& bytes, const TerrainMesh& mesh, Range heights, const std::vector<Codes>& codes) {
  const auto& [corner, size] = mesh.degrees;
  std::vector<Vec3> points;  // As a client decodes them.
  points.reserve(codes.size());
  for (const auto& [east, north, up] : codes) {
    points.push_back(mesh.figure.position(
        {corner.x + size.x * east / kTop, corner.y + size.y * north / kTop, heights.low + heights.span() * up / kTop}));
  }
  const Vec2 middle = mesh.degrees.center();
  const Sphere sphere = sphere_round(points);
  put(bytes, sphere.center, float(heights.low), float(heights.high), sphere.center, sphere.radius,
      horizon_point(mesh.figure, mesh.figure.position({middle.x, middle.y}), points));
}

// West, south, east and north, each in order along its side.
void put_edges(std::string& bytes, const std::vector<Codes>& codes) {
  for (const auto& [axis, code] : {std::pair{0, 0}, {1, 0}, {0, kTop}, {1, kTop}}) {
    std::vector<std::uint16_t> edge;
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (codes[i][axis] == code) edge.push_back(std::uint16_t(i));
    }
    std::ranges::sort(edge, {}, [&, along = 1 - axis](std::uint16_t i) { return codes[i][along]; });
    put(bytes, std::uint32_t(edge.size()));
    for (const std::uint16_t i : edge) put(bytes, i);
  }
}

}  // namespace

std::string encode_quantized_mesh(const TerrainMesh& mesh) {
  if (mesh.vertices.size() > kMostVertices) throw std::logic_error("a terrain tile has too many vertices");
  // Vertices are numbered in order of first use, and an index is stored as how far it is below the next new one.
  std::vector<const TerrainMesh::Vertex*> used;
  std::vector<int> numbers(mesh.vertices.size(), -1);
  std::string triangles;
  Range heights;
  for (const std::uint32_t index : mesh.indices) {
    const int next = int(used.size());
    if (numbers[index] < 0) {
      numbers[index] = next;
      used.push_back(&mesh.vertices[index]);
      heights.include({used.back()->height, used.back()->height});
    }
    put(triangles, std::uint16_t(next - numbers[index]));
  }
  std::vector<Codes> codes;
  codes.reserve(used.size());
  for (const auto* vertex : used) {
    const double up = heights.span() > 0 ? (vertex->height - heights.low) / heights.span() : 0;
    codes.push_back({code_of(vertex->share.x), code_of(vertex->share.y), code_of(up)});
  }

  std::string bytes;
  put_header(bytes, mesh, heights, codes);
  put(bytes, std::uint32_t(codes.size()));
  for (int axis = 0; axis < 3; ++axis) {
    int before = 0;
    for (const Codes& vertex : codes) {
      const int change = vertex[axis] - before;
      put(bytes, std::uint16_t(change >= 0 ? 2 * change : -2 * change - 1));
      before = vertex[axis];
    }
  }
  put(bytes, std::uint32_t(mesh.indices.size() / 3));
  bytes += triangles;
  put_edges(bytes, codes);
  put(bytes, kNormals, std::uint32_t(2 * used.size()));
  for (const auto* vertex : used) put(bytes, octahedral(vertex->normal));
  if (!mesh.water.empty()) {
    put(bytes, kWaterMask, std::uint32_t(mesh.water.size()));
    bytes.append(mesh.water.begin(), mesh.water.end());
  }
  return bytes;
}

}  // namespace esker
