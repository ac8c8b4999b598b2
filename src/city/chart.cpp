#include "city/chart.h"

#include "core/maths.h"

namespace esker::city {
namespace {

constexpr double kRounding = 0.002;  // Metres.

double whole_turns(double degrees) { return 360 * std::round(degrees / 360); }

Range widened_by(Range range, double margin) { return {range.low - margin, range.high + margin}; }

}  // namespace

Chart::Chart(const Tiling& tiling, Vec2 middle) : tiling_(tiling), middle_(middle), frame_(Frame::at(tiling, middle)) {}

Vec2 Chart::point(Vec2 ground) const { return frame_.local(tiling_.position(ground, 0)).ground(); }

Vec2 Chart::ground(Vec2 point) const {
  if (!tiling_.planet()) return middle_ + point;
  const double drop = dot(point, point) / (2 * tiling_.planet()->equatorial);
  const Place place = tiling_.planet()->place_of(frame_.position({point.x, point.y, -drop}));
  return {place.longitude - whole_turns(place.longitude - middle_.x), place.latitude};
}

Extent extent_of(std::span<const Vec2> points) {
  Range east;
  Range north;
  for (const auto [x, y] : points) {
    east.include({x, x});
    north.include({y, y});
  }
  return {{east.low, north.low}, {east.span(), north.span()}};
}

Extent ground_between(const Tiling& tiling, std::span<const Vec2> places) {
  Extent ground = extent_of(places);
  if (!tiling.planet()) return ground;
  const bool round_pole = ground.size.x >= 180;
  // A chord between two meridians comes nearer to the axis than its ends, by at most this ratio.
  const double nearer = round_pole ? 0 : maths::direction_degrees(ground.size.x / 2).x;
  const auto bowed = [&](double latitude) {
    if (latitude <= 0) return latitude;
    const Vec2 up = maths::direction_degrees(latitude);
    return std::max(latitude, maths::degrees(maths::atan2(up.y, up.x * nearer)));
  };
  const Range north{-bowed(-ground.origin.y), bowed(ground.origin.y + ground.size.y)};
  if (round_pole) return {{-180, north.low}, {360, north.span()}};
  return {{ground.origin.x, north.low}, {ground.size.x, north.span()}};
}

Vec2 metres_across(const Tiling& tiling, const Extent& ground) {
  if (!tiling.planet()) return ground.size;
  const double widest = std::min(std::max(0.0, ground.origin.y), ground.origin.y + ground.size.y);
  return Vec2{ground.size.x * maths::direction_degrees(widest).x, ground.size.y} * tiling.planet()->metres_a_degree();
}

double sag_of(const Tiling& tiling, double metres) {
  return tiling.planet() ? metres * metres / (4 * tiling.planet()->polar) : 0;
}

void Bounds::include(Vec3 position) {
  const auto [x, y, z] = along(axes_, position);
  reach_[0].include({x, x});
  reach_[1].include({y, y});
  reach_[2].include({z, z});
}

void Bounds::include(Extent ground) {
  if (tiling_.planet() && !east_.empty()) ground.origin.x -= whole_turns(ground.center().x - east_.middle());
  east_.include({ground.origin.x, ground.origin.x + ground.size.x});
  north_.include({ground.origin.y, ground.origin.y + ground.size.y});
}

void Bounds::include(std::span<const Vec2> places, Range heights) {
  const Vec3 first = tiling_.position(places[0], heights.low);
  double radius = 0;
  for (const Vec2 place : places) {
    const Vec3 foot = tiling_.position(place, heights.low);
    radius = std::max(radius, length(foot - first));
    include(foot);
    include(tiling_.position(place, heights.high));
  }
  include(ground_between(tiling_, places));
  heights_.include({heights.low - sag_of(tiling_, 2 * radius), heights.high});
}

void Bounds::include(const Box& box, const Extent& ground, Range heights) {
  for (const double east : {-box.half.x, box.half.x}) {
    for (const double north : {-box.half.y, box.half.y}) {
      for (const double up : {-box.half.z, box.half.z}) {
        include(box.center + box.axes.east * east + box.axes.north * north + box.axes.up * up);
      }
    }
  }
  include(ground);
  heights_.include(heights);
}

Box Bounds::box() const {
  const auto [east, north, up] = reach_;
  return {axes_.east * east.middle() + axes_.north * north.middle() + axes_.up * up.middle(), axes_,
          Vec3{east.span(), north.span(), up.span()} * 0.5 + Vec3{kRounding, kRounding, kRounding}};
}

Extent Bounds::ground() const {
  const double margin = kRounding / (tiling_.planet() ? tiling_.planet()->metres_a_degree() : 1);
  Range north = widened_by(north_, margin);
  Range east = widened_by(east_, margin);
  if (tiling_.planet()) {
    north = {std::max(north.low, -90.0), std::min(north.high, 90.0)};
    east = widened_by(east_, margin / std::max(maths::direction_degrees(std::max(-north.low, north.high)).x, margin));
    const double turns = 360 * std::floor((east.low + 180) / 360);
    east = east.span() < 360 ? Range{east.low - turns, east.high - turns} : Range{-180, 180};
  }
  return {{east.low, north.low}, {east.span(), north.span()}};
}

Range Bounds::heights() const { return widened_by(heights_, kRounding); }

}  // namespace esker::city
