#include "ops/shapes/outline.h"

#include <array>
#include <numeric>

#include "ops/shapes/trace.h"

namespace esker::shapes {
namespace {

using Type = OutlineKeys::Type;

// 0, 1 and so on to `last`.
std::vector<double> stops_to(Index last) {
  std::vector<double> stops(last + 1);
  std::iota(stops.begin(), stops.end(), 0.0);
  return stops;
}

// The point that is `stop` corners round a ring, whose last corner is its first.
auto along_ring(const auto& corners, double stop) {
  const auto i = std::size_t(stop);
  return corners[i] + (corners[std::min(i + 1, corners.size() - 1)] - corners[i]) * (stop - double(i));
}

}  // namespace

Outline::Outline(Type type, const OutlineKeys& keys, Fade fade, double share, const Setting& setting)
    : type_(type), datum_(setting.planet) {
  const double radius = keys.radius.value_or(scale_of(setting) * share / 2);
  const Vec2 at = keys.at.value_or(setting.extent.center());
  frame_ = {setting.planet ? Vec2{} : at, keys.size ? *keys.size * 0.5 : Vec2{radius, radius},
            maths::direction_degrees(keys.rotation)};
  longitude_ = at.x;
  if (setting.planet) plane_.emplace(*setting.planet, at);
  depth_ = std::min(frame_.half.x, frame_.half.y);
  (fade == Fade::inward ? feather_.inward : feather_.outward) = keys.feather.value_or(depth_);
  copies_ = Copies(setting, bounds(feather_.outward), type == Type::circle ? "radius" : "size");
}

Outline::Outline(const std::vector<std::vector<Vec2>>& rings, std::optional<double> feather, Fade fade,
                 const Setting& setting)
    : type_(Type::polygon),
      datum_(setting.planet),
      longitude_(rings[0][0].x),
      polygon_(rings, feather, setting),
      depth_(polygon_.depth()) {
  plane_ = polygon_.plane();
  (fade == Fade::inward ? feather_.inward : feather_.outward) = feather.value_or(depth_);
  copies_ = Copies(setting, bounds(feather_.outward), "points");
}

Outline Outline::sharp_and_flat() const {
  Outline flat = *this;
  flat.feather_ = {};
  flat.datum_ = {};
  flat.plane_.reset();
  flat.polygon_ = polygon_.unrolled();
  return flat;
}

Box Outline::bounds(double margin) const {
  return type_ == Type::polygon ? polygon_.bounds().grown(margin) : frame_.bounds(margin);
}

void Outline::operator()(const Block& block) const {
  const Box reach = in_world(bounds(feather_.outward + fringe(block.grid)), plane_);
  for_each_patch(block, [&](const Patch& patch) {
    copies_.each(patch, reach, [&](const Patch& seen) { cover(seen, block.grid); });
  });
}

void Outline::cover(const Patch& patch, const Grid& grid) const {
  const auto raise_to = [&](auto value) {
    patch.each(
        [&](Index, auto position, float& out) { out = std::max(out, float(value(local_in(plane_, position)))); });
  };
  if (type_ == Type::polygon) return polygon_.cover(patch, feather_, grid);
  if (type_ == Type::rectangle) return raise_to(frame_.cover(feather_, grid));
  const Edge edge = feather_.edge(frame_.half.x, grid);
  raise_to([&](Vec2 position) { return edge.across(length(position - frame_.centre)); });
}

std::vector<std::vector<Vec3>> Outline::rings(double height) const {
  constexpr Index kCircleSides = 128;
  constexpr double kStray = 1.0 / 4000;  // Of the depth: about as much as those sides do.
  Traceable ring{.height = [=](double) { return height; }, .tolerance = std::max(kStray * depth_, 0.01)};
  const auto in_world = [&](Vec2 own) {
    const Vec2 offset = frame_.axis * own.x + Vec2{-frame_.axis.y, frame_.axis.x} * own.y;
    if (!plane_) return in_space(frame_.centre + offset);
    const double short_of_antipode = 0.999 * maths::kPi * plane_->radius();
    return plane_->point(length(offset) > short_of_antipode ? offset * (short_of_antipode / length(offset)) : offset);
  };
  if (type_ == Type::polygon) {
    std::vector<std::vector<Vec3>> parts;
    for (std::size_t i = 0; i < polygon_.borders().size(); ++i) {
      std::vector<Vec3> corners = polygon_.borders()[i].points();
      if (!polygon_.anticlockwise(i)) std::ranges::reverse(corners);
      ring.stops = stops_to(std::ssize(corners) - 1);
      ring.point = [corners = std::move(corners)](double stop) { return along_ring(corners, stop); };
      for (std::vector<Vec3>& part : trace_polygon(ring, datum_, longitude_)) {
        if (i > 0) std::ranges::reverse(part);
        parts.push_back(std::move(part));
      }
    }
    return parts;
  }
  if (type_ == Type::circle) {
    ring.stops = stops_to(kCircleSides);
    ring.point = [&](double stop) { return in_world(maths::direction(stop / kCircleSides) * frame_.half.x); };
  } else {
    const Index parts = plane_ ? 8 : 1;  // Of each side. In degrees, one may bend both ways.
    const auto [x, y] = frame_.half;
    ring.stops = stops_to(4 * parts);
    ring.point = [&, parts, corners = std::array<Vec2, 5>{{{-x, -y}, {x, -y}, {x, y}, {-x, y}, {-x, -y}}}](
                     double stop) { return in_world(along_ring(corners, stop / double(parts))); };
  }
  return trace_polygon(ring, datum_, longitude_);
}

}  // namespace esker::shapes
