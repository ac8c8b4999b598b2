#include "ops/roads/alignment.h"

#include <utility>

#include "core/maths.h"

namespace esker::roads {
namespace {

// `count` + 1 points, evenly along the arcs, which start at `stations`.
std::vector<Vec2> points_along(std::span<const Arc> arcs, std::span<const double> stations, Index count) {
  std::vector<Vec2> points(count + 1);
  std::size_t arc = 0;
  for (Index i = 0; i <= count; ++i) {
    const double station = stations.back() * double(i) / double(count);
    while (arc + 1 < arcs.size() && stations[arc + 1] <= station) ++arc;
    points[i] = arcs[arc].at((station - stations[arc]) / arcs[arc].length);
  }
  return points;
}

// A binomial filter. The ends stay where they are.
template <class Item>
void smooth(std::vector<Item>& items, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    Item before = items[0];
    for (std::size_t i = 1; i + 1 < items.size(); ++i) {
      before = std::exchange(items[i], items[i] + (before - items[i] + (items[i + 1] - items[i])) * 0.25);
    }
  }
}

// The search steers in steps of some degrees, which leaves kinks in a traverse. This draws them out into long curves,
// wherever that moves the line by less than about `slack` metres.
void draw_out(std::vector<Vec2>& points, double slack) {
  constexpr int kPasses = 128;  // A bell whose deviation is 8 points.
  constexpr Index kMargin = 6;  // Points beside a real bend that are left alone too.
  std::vector<Vec2> drawn = points;
  smooth(drawn, kPasses);
  std::vector<double> shares(points.size(), 1);
  for (Index i = 0; i < std::ssize(points); ++i) {
    const double share = std::max(2 - length(drawn[i] - points[i]) / slack, 0.0);
    for (Index k = std::max<Index>(i - kMargin, 0); k < std::min(i + kMargin + 1, std::ssize(points)); ++k) {
      shares[k] = std::min(shares[k], share);
    }
  }
  smooth(shares, kPasses / 8);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = points[i] + (drawn[i] - points[i]) * shares[i];
}

// A cubic B-spline, which ends at the last points.
Vec2 curve_at(const std::vector<Vec2>& points, double index) {
  const Index last = std::ssize(points) - 1;
  const Index i = std::min(Index(index), last - 1);
  const double t = index - double(i);
  const auto bend = [&](Index k) {
    return k == 0 || k == last ? Vec2{} : points[k - 1] - points[k] + (points[k + 1] - points[k]);
  };
  return points[i] + (points[i + 1] - points[i]) * t +
         (bend(i) * ((1 - t) * (1 - t) * (1 - t)) + bend(i + 1) * (t * t * t)) * (1.0 / 6);
}

// For each point, how many knots lie before it. They crowd in bends and at `stops`, and thin out gradually, since a
// spline through uneven knots wavers.
std::vector<double> knots_before(const std::vector<Vec2>& points, std::span<const double> stops) {
  constexpr double kTurn = 0.25;     // Radians from one knot to the next.
  constexpr double kClosest = 1.25;  // Points from one knot to the next, as is the next.
  constexpr double kWidest = 16;
  constexpr double kThinning = 0.15;
  std::vector<double> gaps(points.size(), kWidest);
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const Vec2 in = points[i] - points[i - 1];
    const Vec2 out = points[i + 1] - points[i];
    gaps[i] = std::clamp(kTurn * dot(in, out) / std::max(std::abs(cross(in, out)), 1e-100), kClosest, kWidest);
  }
  for (const double stop : stops.first(stops.size() - 1)) gaps[std::size_t(stop)] = kClosest;
  for (std::size_t i = 1; i < gaps.size(); ++i) gaps[i] = std::min(gaps[i], gaps[i - 1] + kThinning);
  for (std::size_t i = gaps.size() - 1; i > 0; --i) gaps[i - 1] = std::min(gaps[i - 1], gaps[i] + kThinning);
  std::vector<double> counts(points.size());
  for (std::size_t i = 1; i < gaps.size(); ++i) counts[i] = counts[i - 1] + 2 / (gaps[i - 1] + gaps[i]);
  return counts;
}

}  // namespace

Arc Arc::to(Vec2 from, Vec2 leaving, Vec2 end) {
  const Vec2 chord = end - from;
  const double aside = cross(leaving, chord);
  const double half = maths::atan2(aside, dot(leaving, chord));
  const double run = std::abs(half) > 1e-9 ? dot(chord, chord) * half / aside : esker::length(chord);
  return {from, leaving, run, half / maths::kPi};
}

Vec2 Arc::at(double share) const {
  const double half = turns * maths::kPi;
  const double chord = std::abs(half) > 1e-9 ? length * maths::direction(turns * share / 2).y / half : length * share;
  return from + ahead(share / 2) * chord;
}

Vec2 Arc::ahead(double share) const {
  const Vec2 turn = maths::direction(turns * share);
  return leaving * turn.x + Vec2{-leaving.y, leaving.x} * turn.y;
}

Alignment eased(std::span<const Arc> arcs, std::span<const std::size_t> stops, double radius) {
  constexpr double kPointsInRadius = 5;
  constexpr int kPasses = 6;  // With the B-spline, a bell whose deviation is 0.37 of the radius.
  std::vector<double> stations(arcs.size() + 1);
  for (std::size_t i = 0; i < arcs.size(); ++i) stations[i + 1] = stations[i] + arcs[i].length;
  const auto count = Index(std::ceil(stations.back() / radius * kPointsInRadius));
  std::vector<Vec2> points = points_along(arcs, stations, count);
  smooth(points, kPasses);
  draw_out(points, radius / 12);

  std::vector<double> ends(stops.size());
  std::ranges::transform(stops, ends.begin(),
                         [&](std::size_t stop) { return stations[stop] / stations.back() * double(count); });
  const std::vector<double> counts = knots_before(points, ends);
  Alignment line{{points[0]}};
  double from = 0;
  for (const double end : ends) {
    const Index last = std::min(Index(end), count - 1);
    const double to = maths::lerp(counts[last], counts[last + 1], end - double(last));
    const auto knots = Index(std::max(std::round(to - from), 1.0));
    for (Index k = 1; k <= knots; ++k) {
      const double wanted = maths::lerp(from, to, double(k) / double(knots));
      const Index i = std::upper_bound(counts.begin() + 1, counts.end() - 1, wanted) - counts.begin() - 1;
      line.knots.push_back(curve_at(points, double(i) + (wanted - counts[i]) / (counts[i + 1] - counts[i])));
    }
    line.stops.push_back(line.knots.size() - 1);
    from = to;
  }
  return line;
}

}  // namespace esker::roads
