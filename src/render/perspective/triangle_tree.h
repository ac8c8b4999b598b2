// Finds where rays meet a mesh.
#pragma once

#include <optional>

#include "core/mesh.h"
#include "core/space.h"

namespace esker {

// The part of a ray that lies in a box, narrowed axis by axis.
struct Passage {
  double enter = 0;
  double leave = 0;

  // The walls are at `low` and `high` from the ray's origin, and `pace` comes from pace_of.
  void clip(double low, double high, double pace) {
    enter = std::max(enter, std::min(low * pace, high * pace));
    leave = std::min(leave, std::max(low * pace, high * pace));
  }
  bool open() const { return enter <= leave; }
  static double pace_of(double direction) { return direction == 0 ? 1e30 : 1 / direction; }
};

// A hierarchy of boxes, halved at the median.
class TriangleTree {
 public:
  struct Triangle {
    std::array<Float3, 3> corners;
    Rgb color;

    Vec3 corner(std::size_t i) const { return widened(corners[i]); }
  };
  struct Hit {
    const Triangle* triangle = nullptr;
    double distance = 0;
  };

  TriangleTree() = default;
  // The mesh has colours. A triangle takes that of its first corner.
  explicit TriangleTree(const Mesh& mesh);

  // The nearest within `farthest`, from either side; or with `any`, the first that is found.
  std::optional<Hit> hit(Vec3 origin, Vec3 direction, double farthest, bool any) const;

 private:
  struct Node {
    Float3 low{};
    Float3 high{};
    std::uint32_t first = 0;  // Of its triangles; if it has none, of its two children.
    std::uint32_t triangles = 0;
  };

  void build(std::size_t node, std::uint32_t first, std::uint32_t count);

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

}  // namespace esker
