#include "ops/shapes/ramp.h"

namespace esker::shapes {
namespace {

// Edge::across, with a straight fall in place of the eased one.
double straight_across(const Edge& edge, double distance) {
  const auto at = [&](double from_centre) { return std::clamp((edge.end() - from_centre) / edge.width, 0.0, 1.0); };
  return at(distance) - at(distance + 2 * edge.middle);
}

}  // namespace

Footprint straight_ramp(Ramp ramp, OutlineKeys::Type type, const OutlineKeys& keys, double share,
                        const Setting& setting) {
  const bool round = type == OutlineKeys::Type::circle;
  const bool wedge = ramp == Ramp::wedge;
  const double radius = keys.radius.value_or(scale_of(setting) * share / 2);
  const Vec2 at = keys.at.value_or(setting.extent.center());
  const Rectangle frame{setting.planet ? Vec2{} : at, keys.size ? *keys.size * 0.5 : Vec2{radius, radius},
                        maths::direction_degrees(keys.rotation)};
  std::optional<TangentPlane> plane;
  if (setting.planet) plane.emplace(*setting.planet, at);
  const Copies copies(setting, frame.bounds(0), round ? "radius" : "size");
  const double depth = std::min(frame.half.x, frame.half.y);
  const double longest = wedge ? 2 * frame.half.x : depth;
  const double run = std::min(keys.feather.value_or(longest), longest);

  return [=](const Block& block) {
    const Edge edge(wedge ? depth : depth - run, depth, block.grid);
    const auto sides = frame.cover({}, block.grid);
    const auto share_at = [&](Vec2 position) {
      const Vec2 own = frame.local(position);
      if (wedge) {
        const double risen = run > 0 ? std::clamp((own.x + frame.half.x) / run, 0.0, 1.0) : 1;
        return risen * (round ? edge.across(length(own)) : sides(position));
      }
      if (round) return straight_across(edge, length(own));
      const double inside = std::min(frame.half.x - std::abs(own.x), frame.half.y - std::abs(own.y));
      return straight_across(edge, depth - inside);
    };
    const Box reach = in_world(frame.bounds(fringe(block.grid)), plane);
    for_each_patch(block, [&](const Patch& patch) {
      copies.each(patch, reach, [&](const Patch& seen) {
        seen.each(
            [&](Index, auto position, float& out) { out = std::max(out, float(share_at(local_in(plane, position)))); });
      });
    });
  };
}

}  // namespace esker::shapes
