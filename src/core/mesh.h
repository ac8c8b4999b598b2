// Triangles in space.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/image.h"
#include "core/space.h"

namespace esker {

// A direction, or metres from some nearby origin that is held in doubles.
using Float3 = std::array<float, 3>;

inline Float3 narrowed(Vec3 a) { return {float(a.x), float(a.y), float(a.z)}; }
inline Vec3 widened(const Float3& a) { return {a[0], a[1], a[2]}; }

// Its axes are east, north and up: a format that wants others gets them in its own writer.
// Each list but `indices` has an entry for every vertex, or is empty.
struct Mesh {
  std::vector<Float3> positions;
  std::vector<Float3> normals;            // Of unit length.
  std::vector<std::array<float, 2>> uvs;  // (0, 0) is the top left of the picture.
  std::vector<Rgb> colors;
  std::vector<std::uint32_t> indices;  // Three a triangle, counter-clockwise from outside.

  Index triangles() const { return std::ssize(indices) / 3; }
};

// East, up and south: right-handed with y up. Never gives a negative zero.
inline Float3 y_up(const Float3& v) { return {v[0], v[2], 0 - v[1]}; }

}  // namespace esker
