// Cesium's quantized-mesh 1.0.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/space.h"

namespace esker {

struct TerrainMesh {
  struct Vertex {
    Vec2 share;  // Of the way across the tile, from its south-west corner.
    float height = 0;
    Vec3 normal;  // Planet-fixed.
  };

  Ellipsoid figure;
  Extent degrees;
  std::vector<Vertex> vertices;        // No more than 65536.
  std::vector<std::uint32_t> indices;  // Three a triangle, counter-clockwise from above.
  std::vector<std::uint8_t> water;     // 255 where wet. None, one for all, or 256 x 256 from the north-west.
};

// The bytes of a .terrain file, not gzipped.
std::string encode_quantized_mesh(const TerrainMesh& mesh);

}  // namespace esker
