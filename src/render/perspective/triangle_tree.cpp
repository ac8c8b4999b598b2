#include "render/perspective/triangle_tree.h"

#include <span>

namespace esker {
namespace {

constexpr double kMiss = std::numeric_limits<double>::infinity();

// Möller & Trumbore 1997. Edges are a little wide, so that no ray slips between neighbours.
double distance_to(const TriangleTree::Triangle& triangle, Vec3 origin, Vec3 direction) {
  constexpr double kSlack = 1e-7;
  const Vec3 first = triangle.corner(1) - triangle.corner(0);
  const Vec3 second = triangle.corner(2) - triangle.corner(0);
  const Vec3 across = cross(direction, second);
  const double scale = 1 / dot(first, across);
  const Vec3 from = origin - triangle.corner(0);
  const double u = dot(from, across) * scale;
  if (!(u >= -kSlack && u <= 1 + kSlack)) return kMiss;
  const Vec3 along = cross(from, first);
  const double v = dot(direction, along) * scale;
  const double distance = dot(second, along) * scale;
  if (!(v >= -kSlack && u + v <= 1 + kSlack && distance > 0)) return kMiss;
  return distance;
}

}  // namespace

TriangleTree::TriangleTree(const Mesh& mesh) {
  triangles_.reserve(mesh.triangles());
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](std::size_t k) { return mesh.positions[mesh.indices[i + k]]; };
    triangles_.push_back({{corner(0), corner(1), corner(2)}, mesh.colors[mesh.indices[i]]});
  }
  if (triangles_.empty()) return;
  nodes_.resize(1);
  build(0, 0, std::uint32_t(triangles_.size()));
  nodes_.shrink_to_fit();
}

void TriangleTree::build(std::size_t node, std::uint32_t first, std::uint32_t count) {
  constexpr std::uint32_t kLeaf = 6;
  const std::span<Triangle> part = std::span(triangles_).subspan(first, count);
  Node made{part[0].corners[0], part[0].corners[0], first, count};
  for (const Triangle& triangle : part) {
    for (const Float3& corner : triangle.corners) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        made.low[axis] = std::min(made.low[axis], corner[axis]);
        made.high[axis] = std::max(made.high[axis], corner[axis]);
      }
    }
  }
  if (count > kLeaf) {
    // Never by height: walls run from the ground to the roof, so both halves would be as tall as the whole.
    const std::size_t axis = made.high[0] - made.low[0] > made.high[1] - made.low[1] ? 0 : 1;
    const std::uint32_t half = count / 2;
    std::ranges::nth_element(part, part.begin() + half, {}, [axis](const Triangle& triangle) {
      return triangle.corners[0][axis] + triangle.corners[1][axis] + triangle.corners[2][axis];
    });
    made.first = std::uint32_t(nodes_.size());
    made.triangles = 0;
    nodes_.resize(nodes_.size() + 2);
    build(made.first, first, half);
    build(made.first + 1, first + half, count - half);
  }
  nodes_[node] = made;
}

std::optional<TriangleTree::Hit> TriangleTree::hit(Vec3 origin, Vec3 direction, double farthest, bool any) const {
  if (nodes_.empty()) return std::nullopt;
  const Vec3 pace{Passage::pace_of(direction.x), Passage::pace_of(direction.y), Passage::pace_of(direction.z)};
  struct Visit {
    std::uint32_t node;
    double enter;
  };
  const auto visit = [&](std::uint32_t index) {
    const Node& node = nodes_[index];
    Passage passage{0, farthest};
    passage.clip(node.low[0] - origin.x, node.high[0] - origin.x, pace.x);
    passage.clip(node.low[1] - origin.y, node.high[1] - origin.y, pace.y);
    passage.clip(node.low[2] - origin.z, node.high[2] - origin.z, pace.z);
    return Visit{index, passage.open() ? passage.enter : kMiss};
  };

  std::optional<Hit> nearest;
  std::array<Visit, 34> waiting;  // One for each level, at most.
  waiting[0] = visit(0);
  for (std::size_t count = 1; count > 0;) {
    const Visit next = waiting[--count];
    if (next.enter >= farthest) continue;
    const Node& node = nodes_[next.node];
    if (node.triangles == 0) {
      const Visit one = visit(node.first);
      const Visit other = visit(node.first + 1);
      waiting[count++] = one.enter < other.enter ? other : one;
      waiting[count++] = one.enter < other.enter ? one : other;
      continue;
    }
    for (const Triangle& triangle : std::span(triangles_).subspan(node.first, node.triangles)) {
      const double distance = distance_to(triangle, origin, direction);
      if (distance >= farthest) continue;
      farthest = distance;
      nearest = {&triangle, distance};
      if (any) return nearest;
    }
  }
  return nearest;
}

}  // namespace esker
