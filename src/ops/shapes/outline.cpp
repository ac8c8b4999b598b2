#include "ops/shapes/outline.h"

#include <array>
#include <numbers>
#include <queue>

namespace esker::shapes {
namespace {

using Type = OutlineKeys::Type;

Polyline polygon_of(std::vector<Vec2> corners, const Setting& setting) {
  corners.push_back(corners.front());
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  if (corners.size() < 4) setting.fail("points", "a polygon needs at least 3 different points", "add some");
  return {std::move(corners), true};
}

// From the nearest side; negative outside.
double depth_at(const Polyline& polygon, Vec2 place) {
  double nearest = std::numeric_limits<double>::infinity();  // Squared.
  bool inside = false;
  for (Index i = 0; i < polygon.segments(); ++i) {
    const Vec2 step = polygon.step(i);
    const Vec2 offset = place - polygon.points()[i];
    const Vec2 away = offset - step * std::clamp(dot(offset, step) / dot(step, step), 0.0, 1.0);
    nearest = std::min(nearest, dot(away, away));
    const bool abreast = (polygon.points()[i].y > place.y) != (polygon.points()[i + 1].y > place.y);
    if (abreast && cross(step, offset) * step.y > 0) inside = !inside;
  }
  return inside ? std::sqrt(nearest) : -std::sqrt(nearest);
}

// The square that could hold the deepest place is quartered again and again (Garcia-Castellanos & Lombardo 2007;
// Agafonkin 2016).
double depth_by_quartering(const Polyline& polygon) {
  constexpr int kQuarterings = 500;
  std::priority_queue<std::array<double, 4>> squares;  // The most that each could hold, its centre, and half its side.
  double deepest = 0;
  const auto probe = [&](Vec2 centre, double half) {
    const double depth = depth_at(polygon, centre);
    deepest = std::max(deepest, depth);
    squares.push({depth + half * std::numbers::sqrt2, centre.x, centre.y, half});
  };
  const Box& box = polygon.bounds();
  probe(box.centre(), std::max(box.size().x, box.size().y) / 2);
  for (int i = 0; i < kQuarterings && squares.top()[0] > deepest * (1 + 1e-4); ++i) {
    const auto [most, x, y, half] = squares.top();
    squares.pop();
    for (const Vec2 way : {Vec2{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) probe(Vec2{x, y} + way * (half / 2), half / 2);
  }
  return deepest;
}

// The radius of the largest circle inside, or a little less. Quartering is slow to find the inside of a thin polygon,
// so circles are also grown from its sides and corners.
double depth_of(const Polyline& polygon) {
  constexpr Index kMostSides = 256;
  double deepest = depth_by_quartering(polygon);
  const auto grow = [&](Vec2 from, Vec2 way) {
    const double least = std::max(1e-4 * deepest, 1e-9 * length(polygon.bounds().size()));
    double step = least;
    while (step >= least) {
      const double depth = depth_at(polygon, from + way * (deepest + step));
      const bool fits = depth > deepest + 0.99 * step;
      if (fits) deepest = depth;
      step *= fits ? 2 : 0.5;
    }
  };
  const auto across = [](Vec2 along) { return Vec2{-along.y, along.x} * (1 / length(along)); };
  const Index sides = polygon.segments();
  for (Index i = 0; i < sides; i += 1 + sides / kMostSides) {
    const Vec2 normal = across(polygon.step(i));
    const Vec2 bisector = normal + across(polygon.step((i + 1) % sides));
    for (const double side : {-1, 1}) {
      grow(polygon.points()[i] + polygon.step(i) * 0.5, normal * side);
      if (length(bisector) > 0) grow(polygon.points()[i + 1], bisector * (side / length(bisector)));
    }
  }
  return deepest;
}

}  // namespace

Outline::Outline(Type type, const OutlineKeys& keys, Fade fade, double share, const Setting& setting) : type_(type) {
  const double radius = keys.radius.value_or(setting.extent.shorter_side() * share / 2);
  frame_ = {keys.at.value_or(setting.extent.center()), keys.size ? *keys.size * 0.5 : Vec2{radius, radius},
            maths::direction_degrees(keys.rotation)};
  if (type == Type::polygon) polygon_ = polygon_of(keys.points, setting);
  depth_ = type == Type::polygon ? depth_of(polygon_) : std::min(frame_.half.x, frame_.half.y);
  (fade == Fade::inward ? feather_.inward : feather_.outward) = keys.feather.value_or(depth_);
  copies_ = Copies(setting, bounds(feather_.outward), std::array{"radius", "size", "points"}.at(std::size_t(type)));
}

Box Outline::bounds(double margin) const {
  return type_ == Type::polygon ? polygon_.bounds().grown(margin) : frame_.bounds(margin);
}

void Outline::operator()(const Block& block) const {
  const Box reach = bounds(feather_.outward + fringe(block.grid));
  for_each_patch(block, [&](const Patch& patch) {
    copies_.each(patch, reach, [&](const Patch& seen) { cover(seen, block.grid); });
  });
}

void Outline::cover(const Patch& patch, const Grid& grid) const {
  const auto raise_to = [&](auto value) {
    patch.each([&](Index, Vec2 position, float& out) { out = std::max(out, float(value(position))); });
  };
  if (type_ == Type::polygon) return cover_polygon(patch, grid);
  if (type_ == Type::rectangle) return raise_to(frame_.cover(feather_, grid));
  const Edge edge = feather_.edge(frame_.half.x, grid);
  raise_to([&](Vec2 position) { return edge.across(length(position - frame_.centre)); });
}

// A sample is inside if an odd number of sides pass to the east of it.
void Outline::cover_polygon(const Patch& patch, const Grid& grid) const {
  const Edge edge(-feather_.inward, feather_.outward, grid);
  const Pull within{0, -edge.start()};
  const Pull without{0, edge.end()};
  const Box box = patch.box();
  const std::vector<Index> nearby = polygon_.pulling(box, std::max(within.end, without.end) + fringe(grid));
  const std::vector<Index> abreast = polygon_.near({{-kFarthest, box.low.y}, {kFarthest, box.high.y}});
  std::vector<double> crossings;
  for (Index r = 0; r < patch.out.height(); ++r) {
    const double y = patch.y[r];
    crossings.clear();
    for (const Index i : abreast) {
      const Vec2 from = polygon_.points()[i];
      const Vec2 to = polygon_.points()[i + 1];
      if ((from.y > y) != (to.y > y)) crossings.push_back(maths::lerp(from.x, to.x, (y - from.y) / (to.y - from.y)));
    }
    std::ranges::sort(crossings);
    for (Index c = 0; c < patch.out.width(); ++c) {
      const bool inside = (crossings.end() - std::ranges::upper_bound(crossings, patch.x[c])) % 2 == 1;
      const Pull& pull = inside ? within : without;
      double sum = 0;
      if (pull.end > 0) polygon_.pulls({patch.x[c], y}, nearby, pull, [&](double more, Index, double) { sum += more; });
      const double value = sum > 0 ? edge.at(inside ? -pull.distance(sum) : pull.distance(sum)) : double(inside);
      patch.out(c, r) = std::max(patch.out(c, r), float(value));
    }
  }
}

}  // namespace esker::shapes
