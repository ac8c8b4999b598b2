#include "ops/path/line.h"

#include <fmt/format.h>

#include "ops/shapes/trace.h"

namespace esker::paths {
namespace {

using shapes::Figure;
using shapes::Pin;
using shapes::Route;

bool same_place(Vec2 a, Vec2 b, const Setting& setting) {
  const shapes::Datum datum(setting.planet);
  return length(datum.point(a) - datum.point(b)) <= shapes::kSamePlace;
}

}  // namespace

Line::Line(const Figure& figure, const PathKeys& keys, const Setting& setting)
    : name_(figure.name),
      knots_(knots_of(figure, setting)),
      route_(route_of(figure, keys.profile == PathKeys::Profile::road, setting)),
      grade_(keys.steepest()),
      lift_(figure.height.value_or(shapes::modest(0.4 * route_.shoulder, setting))),
      widens_(!keys.shoulder) {
  if (keys.profile != PathKeys::Profile::road && lift_ < 0) {
    setting.fail("height", fmt::format("its height is {:g} m, and must be 0 or more", lift_),
                 R"(correct it, or give the layer a "height")");
  }
  lift_ *= keys.profile == PathKeys::Profile::ridge ? 1 : keys.profile == PathKeys::Profile::valley ? -1 : 0;
  pin(figure, setting);
}

Line::Knots Line::knots_of(const Figure& figure, const Setting& setting) {
  Knots all;
  for (const Vec2 place : figure.places()) {
    if (all.places.empty() || !same_place(place, all.places.back(), setting)) all.places.push_back(place);
    all.of_point.push_back(all.places.size() - 1);
  }
  return all;
}

Route Line::route_of(const Figure& figure, bool is_road, const Setting& setting) const {
  const std::vector<Vec2>& places = knots_.places;
  for (const std::vector<double>& point : figure.points()) {
    if (point.size() == 3 && std::abs(point[2]) > kHighest) {
      setting.fail("points", fmt::format("heights in \"points\" must be within {:g} m of zero", kHighest), "");
    }
  }
  if (places.size() < 2) setting.fail("points", "a path needs at least 2 different points", "move one");
  shapes::check_legs(places, setting);
  const Vec2 gap = places.back() - places.front();
  const Vec2 world = setting.extent.size;
  const bool laps = setting.wrap && gap != Vec2{} && std::fmod(gap.x, world.x) == 0 && std::fmod(gap.y, world.y) == 0;
  const double level = figure.width.value_or(is_road ? kRoadWidth : 0);
  const double side = figure.shoulder.value_or(is_road ? 3 * level : shapes::scale_of(setting) / 10);
  const bool returns = setting.planet ? same_place(places.back(), places.front(), setting) : gap == Vec2{};
  // A road's is the same as in its Network.
  const double detail = is_road && level > 0 ? level / 2 : (level / 2 + side) / 10;
  Route way{shapes::Spline(places, laps || (returns && places.size() > 3), shapes::Datum(setting.planet), detail),
            level / 2, side};
  way.copies = shapes::Copies(setting, way.spline.line().bounds().grown(way.reach()), "points");
  return way;
}

// A typed height that the grade cannot reach is an error. A file's is passed over: it may be rounded, or from a GPS.
void Line::pin(const Figure& figure, const Setting& setting) {
  const Rows& points = figure.points();
  std::vector<std::size_t> numbers;
  const auto fits = [&](double run, double rise, std::size_t from, std::size_t to) {
    if (std::abs(rise) <= grade_ * run * (1 + 1e-9)) return true;
    unmet_ = std::max(unmet_, std::abs(rise) - grade_ * run);
    if (!figure.from_file) {
      setting.fail("points",
                   fmt::format("points {} and {} differ by {:g} m in height over {:g} m, and the grade allows {:g} m",
                               from + 1, to + 1, std::abs(rise), run, grade_ * run),
                   "raise \"grade\", or take a longer way between them");
    }
    return false;
  };
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (points[i].size() < 3) continue;
    const Pin pin{route_.spline.station_of(knots_.of_point[i]), points[i][2]};
    const double run = numbers.empty() ? 0 : pin.station - pins_.back().station;
    if (!numbers.empty() && !fits(run, pin.height - pins_.back().height, numbers.back(), i)) continue;
    ramps_.push_back(run > 0 && numbers.back() + 1 == i);
    pins_.push_back(pin);
    numbers.push_back(i);
  }
  while (route_.spline.line().closed() && !numbers.empty() &&
         !fits(route_.spline.length() - pins_.back().station + pins_[0].station, pins_[0].height - pins_.back().height,
               numbers.back(), numbers[0])) {
    ramps_.pop_back();
    pins_.pop_back();
    numbers.pop_back();
  }
}

bool Line::passes(const shapes::Patch& patch, double range) const {
  const shapes::Polyline& centre = route_.spline.line();
  if (route_.copies.many()) return true;
  return !centre.near(patch.box().grown(range)).empty();
}

Road Line::road() const {
  return {.knots = knots_.places,
          .closed = route_.spline.line().closed(),
          .half_width = route_.half_width,
          .grade = grade_,
          .pins = pins_,
          .label = name_.empty() ? "" : name_ + " in "};
}

Feature Line::feature(const shapes::GradeLine& heights, double step) const {
  const shapes::Spline& spline = route_.spline;
  shapes::Traceable centre{[&](double station) { return spline.position_at(station); },
                           [&](double station) { return heights.at(station); },
                           {0},
                           std::max(route_.reach() / 500, 0.01)};
  for (Index i = 0; i < spline.line().segments(); ++i) {
    const double from = spline.station_of_joint(i);
    const double to = spline.station_of_joint(i + 1);
    const double parts = std::ceil((to - from) / step);
    for (Index k = 1; k < Index(parts); ++k) centre.stops.push_back(maths::lerp(from, to, double(k) / parts));
    centre.stops.push_back(to);
  }
  return {.parts = {shapes::trace_line(centre, spline.datum(), knots_.places[0].x)},
          .values = {2 * route_.half_width, route_.shoulder}};
}

}  // namespace esker::paths
