// Which triangle is nearest at each sample of a picture. It knows nothing of terrain or of colour.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "render/planet/lens.h"

namespace esker::planet {

// Triangles show from both sides. Those that share an edge's two vertices leave no gap along it.
struct ViewMesh {
  std::vector<Vec3> vertices;              // In view space.
  std::span<const std::uint32_t> indices;  // Three a triangle.
};

struct Fragment {
  float nearness = 0;  // 1 / z, which a float holds to the same share at any distance; 0 where there is nothing.
  std::uint32_t mesh = 0;
  std::uint32_t triangle = 0;
};

// Where a pixel's samples lie in it: a rotated grid, each in a row of its own.
inline constexpr std::array<Vec2, 4> kSamples{{{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}}};
using Fragments = std::array<Fragment, kSamples.size()>;

class Rasterizer {
 public:
  static constexpr Index kStripHeight = 16;  // Pixels.
  static constexpr double kNearest = 0.01;   // Metres: whatever has a smaller z is cut away.

  // The meshes' indices must outlive it.
  Rasterizer(std::vector<ViewMesh> meshes, const Lens& lens);

  Index strips() const { return ceil_div(lens_.height, kStripHeight); }
  // The pixels of one strip of rows, from its top left. Any thread may call it.
  std::vector<Fragments> draw(Index strip) const;

 private:
  using Triangle = std::array<Vec3, 3>;

  Triangle triangle(std::size_t mesh, std::size_t index) const;
  // The columns of pixels and rows of samples that it may cover.
  Window bounds(const Triangle& corners) const;
  void fill(const Triangle& corners, Fragment fragment, Index strip, std::span<Fragments> pixels) const;

  std::vector<ViewMesh> meshes_;
  Lens lens_;
  std::vector<std::vector<std::vector<std::uint32_t>>> bins_;  // The triangles of each mesh in each strip.
};

}  // namespace esker::planet
