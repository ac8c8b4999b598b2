#include "ops/shapes/outline.h"

namespace esker::shapes {
namespace {

using Type = OutlineKeys::Type;

Polyline polygon_of(std::vector<Vec2> corners, const Setting& setting) {
  corners.push_back(corners.front());
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  if (corners.size() < 4) setting.fail("points", "a polygon needs at least 3 different points", "add some");
  return {std::move(corners), true};
}

// Twice the area over the perimeter: the radius of the inscribed circle, if it touches every side.
double depth_of(const Polyline& polygon) {
  double twice_area = 0;
  double perimeter = 0;
  for (Index i = 0; i < polygon.segments(); ++i) {
    twice_area += cross(polygon.points()[i] - polygon.points()[0], polygon.step(i));
    perimeter += length(polygon.step(i));
  }
  return perimeter > 0 ? std::abs(twice_area) / perimeter : 0;
}

}  // namespace

Outline::Outline(Type type, const OutlineKeys& keys, Fade fade, double share, const Setting& setting) : type_(type) {
  const double radius = keys.radius.value_or(setting.extent.shorter_side() * share / 2);
  frame_ = {keys.at.value_or(setting.extent.center()), keys.size ? *keys.size * 0.5 : Vec2{radius, radius},
            maths::direction_degrees(keys.rotation)};
  if (type == Type::polygon) polygon_ = polygon_of(keys.points, setting);
  const double depth = type == Type::polygon ? depth_of(polygon_) : std::min(frame_.half.x, frame_.half.y);
  (fade == Fade::inward ? feather_.inward : feather_.outward) = keys.feather.value_or(depth);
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
