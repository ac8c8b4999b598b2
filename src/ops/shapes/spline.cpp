#include "ops/shapes/spline.h"

namespace esker::shapes {
namespace {

// Metres. Keeps a step too short to square from dividing by zero.
double span_of(auto step) { return std::max(length(step), 1e-100); }

// The direction midway between two chords. If one doubles straight back on the other, there is none.
Vec2 heading(Vec2 before, Vec2 after) {
  const Vec2 sum = before * (1 / span_of(before)) + after * (1 / span_of(after));
  return sum * (1 / std::max(length(sum), 1e-6));
}

// Appends a cubic Hermite piece, in more segments the more it bends.
void add_piece(std::vector<Vec2>& points, Vec2 to, Vec2 leaving, Vec2 arriving, double fewest_segments = 0) {
  constexpr double kSegmentsPerBend = 48;  // Each then turns by a degree or two.
  const Vec2 from = points.back();
  const Vec2 chord = to - from;
  const double bend =
      (std::abs(cross(chord, leaving)) + std::abs(cross(chord, arriving))) / maths::square(span_of(chord));
  const auto count = Index(std::ceil(std::max(std::min(bend, 2.0) * kSegmentsPerBend, fewest_segments)));
  for (Index i = 1; i < count; ++i) {
    const double t = double(i) / double(count);
    const Vec2 next = from + chord * maths::smoothstep(t) + (leaving * (1 - t) - arriving * t) * (t * (1 - t));
    if (next != points.back() && next != to) points.push_back(next);
  }
  points.push_back(to);
}

struct Curve {
  std::vector<Vec3> points;
  std::vector<std::size_t> knot_joints{0};  // Each knot's place among the points.
};

Curve flat_curve(const std::vector<Vec2>& knots, bool closed) {
  const Index pieces = std::ssize(knots) - 1;
  const auto chord = [&](Index i) {
    i = closed ? floor_mod(i, pieces) : std::clamp<Index>(i, 0, pieces - 1);
    return knots[i + 1] - knots[i];
  };
  Curve curve;
  std::vector<Vec2> points{knots[0]};
  for (Index i = 0; i < pieces; ++i) {
    const double speed = span_of(chord(i));
    add_piece(points, knots[i + 1], heading(chord(i - 1), chord(i)) * speed, heading(chord(i), chord(i + 1)) * speed);
    curve.knot_joints.push_back(points.size() - 1);
  }
  for (const Vec2 point : points) curve.points.push_back(in_space(point));
  return curve;
}

// Each piece is drawn in radians along and across its own great circle.
Curve planet_curve(const std::vector<Vec2>& knots, bool closed, const Datum& datum, double longest_segment) {
  const Index pieces = std::ssize(knots) - 1;
  const auto knot = [&](Index i) { return datum.point(knots[closed ? i % pieces : i]); };
  std::vector<GreatArc> arcs;
  arcs.reserve(pieces);
  for (Index i = 0; i < pieces; ++i) arcs.emplace_back(knot(i), knot(i + 1));
  Curve curve{{knot(0)}};
  for (Index i = 0; i < pieces; ++i) {
    const GreatArc& arc = arcs[i];
    const Vec3 before = closed || i > 0 ? arcs[floor_mod(i - 1, pieces)].arriving : arc.leaving;
    const Vec3 after = closed || i + 1 < pieces ? arcs[(i + 1) % pieces].leaving : arc.arriving;
    std::vector<Vec2> piece{{}};
    add_piece(piece, {arc.angle, 0}, heading({dot(before, arc.leaving), dot(before, arc.left)}, {1, 0}) * arc.angle,
              heading({1, 0}, {dot(after, arc.arriving), dot(after, arc.left)}) * arc.angle,
              arc.angle * datum.radius() / longest_segment);
    const Vec3 end = knot(i + 1);
    for (std::size_t k = 1; k + 1 < piece.size(); ++k) {
      const Vec3 next = datum.on_surface(arc.at(piece[k]));
      if (next != curve.points.back() && next != end) curve.points.push_back(next);
    }
    curve.points.push_back(end);
    curve.knot_joints.push_back(curve.points.size() - 1);
  }
  return curve;
}

}  // namespace

Spline::Spline(const std::vector<Vec2>& knots, bool closed, const Datum& datum, double detail) : datum_(datum) {
  Curve curve =
      datum.planet() ? planet_curve(knots, closed, datum, datum.longest_segment(detail)) : flat_curve(knots, closed);
  line_ = Polyline(std::move(curve.points), closed);
  measure_joints();
  for (const std::size_t joint : curve.knot_joints) knot_stations_.push_back(joints_[joint].station);
}

void Spline::measure_joints() {
  const Index count = line_.segments();
  const auto step = [&](Index i) {
    return line_.step(line_.closed() ? floor_mod(i, count) : std::clamp<Index>(i, 0, count - 1));
  };
  double station = 0;
  for (Index i = 0; i <= count; ++i) {
    const double before = span_of(step(i - 1));
    const double after = span_of(step(i));
    const Vec3 in = step(i - 1) * (1 / before);
    const Vec3 out = step(i) * (1 / after);
    const double turn = dot(datum_.left(line_.point(i), in), out);
    joints_.push_back({station, (in * after + out * before) * (1 / (before + after)), 2 * turn / (before + after)});
    station += after;
  }
}

Vec3 Spline::position_at(double station) const {
  const auto next = std::ranges::upper_bound(joints_.begin() + 1, joints_.end() - 1, station, {}, &Joint::station);
  const Index segment = next - joints_.begin() - 1;
  return line_.points()[segment] +
         line_.step(segment) * ((station - joints_[segment].station) / span_of(line_.step(segment)));
}

std::vector<Range> Spline::stretches_in(const Box& box) const {
  const double radius = esker::length(box.size()) / 2;
  std::vector<Range> stretches;
  for (const Index i : line_.near(box)) {
    const double foot = joints_[i].station + dot(box.centre() - line_.point(i), line_.step(i)) / span_of(line_.step(i));
    const Range stretch{std::max(foot - radius, joints_[i].station), std::min(foot + radius, joints_[i + 1].station)};
    if (!stretch.empty()) stretches.push_back(stretch);
  }
  return stretches;
}

// One Newton step towards the foot on the true curve. Without it, each joint would leave a level wedge outside a bend.
template <class Point>
double Spline::station_abreast(Point position, Index segment, double share) const {
  const Joint& from = joints_[segment];
  const Joint& to = joints_[segment + 1];
  const Point offset = position - line_.point<Point>(segment) - line_.step<Point>(segment) * share;
  const Point tangent = as<Point>(from.tangent + (to.tangent - from.tangent) * share);
  double leftward = 0;
  if constexpr (std::is_same_v<Point, Vec2>) {
    leftward = cross(tangent, offset);
  } else {
    leftward = dot(datum_.left(position, tangent), offset);
  }
  const double spread = 1 - maths::lerp(from.curvature, to.curvature, share) * leftward;
  return maths::lerp(from.station, to.station, share) + dot(offset, tangent) / std::max(spread, 0.5);
}

template double Spline::station_abreast(Vec2, Index, double) const;
template double Spline::station_abreast(Vec3, Index, double) const;

}  // namespace esker::shapes
