#include "render/perspective/buildings.h"

#include <fmt/format.h>

#include "globe/frame.h"
#include "render/perspective/space.h"

namespace esker {
namespace {

using globe::along;
using perspective::filtered;

constexpr double kEndless = std::numeric_limits<double>::infinity();

Passage passage_through(const globe::Box& box, Vec3 origin, Vec3 direction, double farthest) {
  const Vec3 center = along(box.axes, box.center - origin);
  const Vec3 heading = along(box.axes, direction);
  Passage passage{0, farthest};
  passage.clip(center.x - box.half.x, center.x + box.half.x, Passage::pace_of(heading.x));
  passage.clip(center.y - box.half.y, center.y + box.half.y, Passage::pace_of(heading.y));
  passage.clip(center.z - box.half.z, center.z + box.half.z, Passage::pace_of(heading.z));
  return passage;
}

// Proxies merge buildings or leave them out, which changes a pixel's tint even where their error is under a pixel. So
// the tolerance is as fine as a few hundred megabytes of triangles in view allow.
double tolerance_for(const city::CityTree& tree, const globe::Camera& camera) {
  constexpr Index kMostTriangles = 4'000'000;
  for (double tolerance = 1.0 / 256;; tolerance *= 2) {
    Index triangles = 0;
    for (const city::CityNodeId id : tree.select(camera, tolerance)) triangles += tree.nodes()[id].triangles;
    if (triangles <= kMostTriangles || tolerance > double(camera.width)) return tolerance;
  }
}

// The mean, over `blur` about `at`, of stripes that fill the middle `share` of each unit.
double stripes(double at, double blur, double share) {
  const auto total = [share](double to) {
    return std::floor(to) * share + std::clamp(to - std::floor(to) - (1 - share) / 2, 0.0, share);
  };
  return (total(at + blur / 2) - total(at - blur / 2)) / blur;
}

// How much of a pixel, `blur` metres wide, is window. Each of a wall's triangles spans its length and reaches its top,
// so storeys count down from the roof, and bays are spaced evenly between the corners.
float glazing(const TriangleTree::Triangle& wall, Vec3 normal, Vec3 at, Vec3 direction, double blur) {
  constexpr double kStorey = 3.2;  // Metres.
  constexpr double kBay = 3;
  constexpr double kParapet = 0.3;
  const Vec2 sideways{-normal.y, normal.x};
  Range ends;
  double top = -kEndless;
  for (std::size_t i = 0; i < 3; ++i) {
    const double place = dot(wall.corner(i).ground(), sideways);
    ends.include({place, place});
    top = std::max(top, wall.corner(i).z);
  }
  const double bays = std::floor(ends.span() / kBay);
  if (bays < 1) return 0;
  const double bay = ends.span() / bays;
  const double facing = std::max(std::abs(dot(normal, direction)), 0.02);
  const double wide = blur * length(Vec2{facing, dot(direction.ground(), sideways)}) / facing;
  const double tall = blur * length(Vec2{facing, direction.z}) / facing;
  return float(stripes((dot(at.ground(), sideways) - ends.low) / bay, wide / bay, 0.45) *
               stripes((top - kParapet - at.z) / kStorey, tall / kStorey, 0.45));
}

}  // namespace

struct Buildings::Search {
  Vec3 origin;
  Vec3 direction;
  double farthest = 0;  // It shrinks to each hit.
  bool any = false;
  const Piece* piece = nullptr;
  const TriangleTree::Triangle* triangle = nullptr;
};

Buildings::Buildings(city::CityTree tree, const globe::Camera& camera, Vec3 up, double height)
    : tree_(std::move(tree)), nodes_(tree_.nodes()), pieces_(nodes_.size()), focal_length_(camera.focal_length()) {
  if (nodes_.empty()) return;
  choose(0, globe::Sight(camera), tolerance_for(tree_, camera));
  if (const auto roof = hit(camera.position, up, kEndless); roof && roof->inside) {
    throw InputError(fmt::format("the camera, at a height of {} m, is inside a building", height),
                     fmt::format("move it, or raise it above the roof, which is at {:.1f} m", height + roof->distance));
  }
}

void Buildings::choose(city::CityNodeId id, const globe::Sight& sight, double tolerance) {
  const city::CityNode& node = nodes_[id];
  if (node.triangles > 0 && sight.pixels(node.error, node.box) <= tolerance) {
    pieces_[id] = std::make_unique<Piece>();
    return;
  }
  for (std::uint32_t i = 0; i < node.children; ++i) choose(node.first_child + i, sight, tolerance);
}

// Nearest first, so that a hit spares the nodes behind it.
void Buildings::search(city::CityNodeId first, std::uint32_t count, Search& ray) const {
  constexpr std::uint32_t kBatch = 8;
  for (std::uint32_t done = 0; done < count; done += kBatch) {
    std::array<std::pair<double, city::CityNodeId>, kBatch> met;
    std::size_t found = 0;
    for (city::CityNodeId id = first + done; id < first + std::min(done + kBatch, count); ++id) {
      const Passage passage = passage_through(nodes_[id].box, ray.origin, ray.direction, ray.farthest);
      if (!passage.open()) continue;
      std::size_t place = found++;
      for (; place > 0 && met[place - 1].first > passage.enter; --place) met[place] = met[place - 1];
      met[place] = {passage.enter, id};
    }
    for (const auto& [enter, id] : std::span(met).first(found)) {
      if (enter > ray.farthest || (ray.any && ray.triangle != nullptr)) break;
      if (pieces_[id]) {
        search_piece(id, ray);
      } else {
        search(nodes_[id].first_child, nodes_[id].children, ray);
      }
    }
  }
}

void Buildings::search_piece(city::CityNodeId id, Search& ray) const {
  Piece& piece = *pieces_[id];
  std::call_once(piece.made, [&] {
    const city::CityMesh made = tree_.mesh(id);
    piece.origin = made.origin;
    piece.axes = made.axes;
    piece.triangles = TriangleTree(made.mesh);
  });
  if (const auto hit = piece.triangles.hit(along(piece.axes, ray.origin - piece.origin),
                                           along(piece.axes, ray.direction), ray.farthest, ray.any)) {
    ray.farthest = hit->distance;
    ray.piece = &piece;
    ray.triangle = hit->triangle;
  }
}

std::optional<Facade> Buildings::hit(Vec3 origin, Vec3 direction, double ground) const {
  constexpr float kAlbedo = 0.55F;  // Of white, as for the ground's materials: brighter would lose its shading.
  constexpr Color kGlass{0.05F, 0.065F, 0.085F};
  Search ray{origin, direction, ground * (1 + 1 / focal_length_)};
  search(0, nodes_.empty() ? 0 : 1, ray);
  if (ray.triangle == nullptr) return std::nullopt;

  const TriangleTree::Triangle& triangle = *ray.triangle;
  const Compass& axes = ray.piece->axes;
  const Vec3 normal =
      normalized(cross(triangle.corner(1) - triangle.corner(0), triangle.corner(2) - triangle.corner(0)));
  const Vec3 heading = along(axes, direction);
  Color color = to_linear(triangle.color) * kAlbedo;
  if (std::abs(normal.z) < 0.5) {
    const Vec3 at = along(axes, origin - ray.piece->origin) + heading * ray.farthest;
    color = mix(color, kGlass, glazing(triangle, normal, at, heading, std::max(ray.farthest / focal_length_, 1e-4)));
  }
  const bool inside = dot(normal, heading) > 0;
  const Vec3 outward = axes.east * normal.x + axes.north * normal.y + axes.up * normal.z;
  return Facade{ray.farthest, outward * (inside ? -1 : 1), color, inside};
}

bool Buildings::shade(Vec3 point, Vec3 sun) const {
  constexpr double kClearance = 0.02;  // Metres, so that a facade does not shade itself.
  Search ray{point + sun * kClearance, sun, kEndless, true};
  search(0, nodes_.empty() ? 0 : 1, ray);
  return ray.triangle != nullptr;
}

// A wall sees half of the sky, which is brighter on the sun's side, and half of the ground. So two walls in shade
// differ.
Color ambient_light(Vec3 normal, Vec3 up, Vec3 toward_sun, Color sky, Color sun) {
  constexpr Color kGround{0.3F, 0.25F, 0.18F};
  const auto open = float(0.5 + 0.5 * dot(normal, up));
  const Vec3 level = normal - up * dot(normal, up);
  const auto side = float(1 + 0.3 * dot(level, toward_sun) + 0.12 * dot(level, cross(up, toward_sun)));
  return (sky * open + filtered(sky + sun, kGround) * (1 - open)) * side;
}

}  // namespace esker
