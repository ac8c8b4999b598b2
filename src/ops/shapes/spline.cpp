#include "ops/shapes/spline.h"

namespace esker::shapes {
namespace {

// Metres. Keeps a step too short to square from dividing by zero.
double span_of(Vec2 step) { return std::max(length(step), 1e-100); }

// The direction midway between two chords. If one doubles straight back on the other, there is none.
Vec2 heading(Vec2 before, Vec2 after) {
  const Vec2 sum = before * (1 / span_of(before)) + after * (1 / span_of(after));
  return sum * (1 / std::max(length(sum), 1e-6));
}

// Appends a cubic Hermite piece, in more segments the more it bends.
void add_piece(std::vector<Vec2>& points, Vec2 to, Vec2 leaving, Vec2 arriving) {
  constexpr double kSegmentsPerBend = 48;  // Each then turns by a degree or two.
  const Vec2 from = points.back();
  const Vec2 chord = to - from;
  const double bend =
      (std::abs(cross(chord, leaving)) + std::abs(cross(chord, arriving))) / maths::square(span_of(chord));
  const auto count = Index(std::ceil(std::min(bend, 2.0) * kSegmentsPerBend));
  for (Index i = 1; i < count; ++i) {
    const double t = double(i) / double(count);
    const Vec2 next = from + chord * maths::smoothstep(t) + (leaving * (1 - t) - arriving * t) * (t * (1 - t));
    if (next != points.back() && next != to) points.push_back(next);
  }
  points.push_back(to);
}

}  // namespace

Spline::Spline(const std::vector<Vec2>& knots, bool closed) {
  const Index pieces = std::ssize(knots) - 1;
  const auto chord = [&](Index i) {
    i = closed ? floor_mod(i, pieces) : std::clamp<Index>(i, 0, pieces - 1);
    return knots[i + 1] - knots[i];
  };
  std::vector<Vec2> points{knots[0]};
  std::vector<std::size_t> knot_joints{0};
  for (Index i = 0; i < pieces; ++i) {
    const double speed = span_of(chord(i));
    add_piece(points, knots[i + 1], heading(chord(i - 1), chord(i)) * speed, heading(chord(i), chord(i + 1)) * speed);
    knot_joints.push_back(points.size() - 1);
  }
  line_ = Polyline(std::move(points), closed);
  measure_joints();
  for (const std::size_t joint : knot_joints) knot_stations_.push_back(joints_[joint].station);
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
    const Vec2 in = step(i - 1) * (1 / before);
    const Vec2 out = step(i) * (1 / after);
    joints_.push_back(
        {station, (in * after + out * before) * (1 / (before + after)), 2 * cross(in, out) / (before + after)});
    station += after;
  }
}

Vec2 Spline::position_at(double station) const {
  const auto next = std::ranges::upper_bound(joints_.begin() + 1, joints_.end() - 1, station, {}, &Joint::station);
  const Index segment = next - joints_.begin() - 1;
  return line_.points()[segment] +
         line_.step(segment) * ((station - joints_[segment].station) / span_of(line_.step(segment)));
}

// One Newton step towards the foot on the true curve. Without it, each joint would leave a level wedge outside a bend.
double Spline::station_abreast(Vec2 position, Index segment, double share) const {
  const Joint& from = joints_[segment];
  const Joint& to = joints_[segment + 1];
  const Vec2 offset = position - line_.points()[segment] - line_.step(segment) * share;
  const Vec2 tangent = from.tangent + (to.tangent - from.tangent) * share;
  const double spread = 1 - maths::lerp(from.curvature, to.curvature, share) * cross(tangent, offset);
  return maths::lerp(from.station, to.station, share) + dot(offset, tangent) / std::max(spread, 0.5);
}

}  // namespace esker::shapes
