#include "render/planet/rasterizer.h"

#include "core/parallel.h"

namespace esker::planet {
namespace {

constexpr Index kRowsAPixel = std::ssize(kSamples);
constexpr Index kRowsAStrip = Rasterizer::kStripHeight * kRowsAPixel;

// The whole numbers from 0 to `count` - 1 that are in a range, or within rounding of it: the first, and how many.
std::pair<Index, Index> whole_numbers(double low, double high, Index count) {
  constexpr double kSlack = 1e-6;
  const Index first = Index(std::clamp(low - kSlack, -1.0, double(count)) + 1);
  return {first, Index(std::clamp(high + kSlack, -1.0, double(count - 1)) + 1) - first};
}

}  // namespace

Rasterizer::Rasterizer(std::vector<ViewMesh> meshes, const Lens& lens)
    : meshes_(std::move(meshes)), lens_(lens), bins_(meshes_.size()) {
  parallel_for(std::ssize(meshes_), [&](Index mesh) {
    bins_[mesh].resize(strips());
    for (std::uint32_t index = 0; index < meshes_[mesh].indices.size() / 3; ++index) {
      const Window box = bounds(triangle(mesh, index));
      if (box.empty()) continue;
      for (Index strip = box.row / kRowsAStrip; strip * kRowsAStrip < box.end_row(); ++strip) {
        bins_[mesh][strip].push_back(index);
      }
    }
  });
}

std::vector<Fragments> Rasterizer::draw(Index strip) const {
  std::vector<Fragments> pixels(lens_.width * std::min(kStripHeight, lens_.height - strip * kStripHeight));
  for (std::uint32_t mesh = 0; mesh < meshes_.size(); ++mesh) {
    for (const std::uint32_t index : bins_[mesh][strip]) fill(triangle(mesh, index), {0, mesh, index}, strip, pixels);
  }
  return pixels;
}

Rasterizer::Triangle Rasterizer::triangle(std::size_t mesh, std::size_t index) const {
  const auto& [vertices, indices] = meshes_[mesh];
  return {vertices[indices[3 * index]], vertices[indices[3 * index + 1]], vertices[indices[3 * index + 2]]};
}

Window Rasterizer::bounds(const Triangle& corners) const {
  Range across;
  Range down;
  const auto include = [&](Vec3 point) {
    const Vec2 pixel = lens_.pixel_of(point);
    across.include({pixel.x, pixel.x});
    down.include({pixel.y, pixel.y});
  };
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 from = corners[i];
    const Vec3 to = corners[(i + 1) % 3];
    if (from.z >= kNearest) include(from);
    if ((from.z < kNearest) != (to.z < kNearest)) include(from + (to - from) * ((kNearest - from.z) / (to.z - from.z)));
  }
  if (across.empty() || down.empty()) return {};
  const auto [column, columns] = whole_numbers(across.low - 0.875, across.high - 0.125, lens_.width);
  const auto [row, rows] =
      whole_numbers(down.low * kRowsAPixel - 0.5, down.high * kRowsAPixel - 0.5, lens_.height * kRowsAPixel);
  return {column, row, columns, rows};
}

// Homogeneous edge functions (Olano & Greer 1997): a ray hits if it is on the inner side of the three planes through
// the eye and an edge. No vertex is projected, so those behind the eye need no care, and a neighbour's plane is this
// one's exact negative, so no sample slips between the two.
void Rasterizer::fill(const Triangle& corners, Fragment fragment, Index strip, std::span<Fragments> pixels) const {
  constexpr Index kWide = 12;  // Pixels: it pays to find where a longer row enters and leaves.
  const auto& [a, b, c] = corners;
  const Vec3 normal = cross(b - a, c - a);
  const double volume = dot(normal, a);
  if (!std::isnormal(volume)) return;
  const double inward = volume > 0 ? 1 : -1;
  const Triangle planes{cross(a, b) * inward, cross(b, c) * inward, cross(c, a) * inward};
  const Vec3 nearness = normal * (1 / volume);
  const Window box = overlap(bounds(corners), {0, strip * kRowsAStrip, lens_.width, kRowsAStrip});

  for (Index row = box.row; row < box.end_row(); ++row) {
    const Index line = row / kRowsAPixel;
    const Index sample = row % kRowsAPixel;
    const Vec2 start = lens_.on_plane(Vec2{0, double(line)} + kSamples[sample]);
    Range columns{double(box.column), double(box.end_column() - 1)};
    if (box.width > kWide) {
      for (const Vec3& plane : planes) {
        if (plane.x == 0) continue;
        const double crossing = (-(plane.y * start.y + plane.z) / plane.x - start.x) * lens_.focal;
        if (plane.x > 0) columns.low = std::max(columns.low, crossing - 1);
        if (plane.x < 0) columns.high = std::min(columns.high, crossing + 1);
      }
      if (columns.empty()) continue;
    }
    const double step = 1 / lens_.focal;
    for (auto column = Index(columns.low); column <= Index(columns.high); ++column) {
      const Vec3 ray{start.x + double(column) * step, start.y, 1};
      if (dot(planes[0], ray) < 0 || dot(planes[1], ray) < 0 || dot(planes[2], ray) < 0) continue;
      fragment.nearness = float(dot(nearness, ray));
      Fragment& kept = pixels[(line - strip * kStripHeight) * lens_.width + column][sample];
      if (fragment.nearness > kept.nearness && fragment.nearness <= 1 / kNearest) kept = fragment;
    }
  }
}

}  // namespace esker::planet
