// A quarter of a face is mapped from its corner. With w the stereographic projection about that corner, real toward the
// face's middle, the Schwarz-Christoffel integral is z = ∫ (w (1 + p w³ - w⁶))^(-1/4) dw, where p = 7 / √8.
#include "core/cube_sphere.h"

#include <numbers>

namespace esker::cube_sphere {
namespace {

using std::numbers::sqrt2;
using std::numbers::sqrt3;

constexpr double kToMiddle = (sqrt3 - 1) / sqrt2;  // |w| in the middle of a face,
constexpr double kToEdge = sqrt3 - sqrt2;          // and of an edge.
constexpr int kTerms = 18;                         // Quarters meet to 1e-10 of the radius.

// Of z / w^(3/4), in powers of w³.
constexpr std::array<double, kTerms> kSeries = [] {
  std::array<double, kTerms> terms{};
  double before = 0;
  double now = 1;
  for (int k = 0; k < kTerms; ++k) {
    terms[k] = now / (3 * k + 0.75);
    const double next = (-7 / (2 * sqrt2) * (k + 0.25) * now + (k - 0.5) * before) / (k + 1);
    before = now;
    now = next;
  }
  return terms;
}();

// Complex numbers.
Vec2 times(Vec2 a, Vec2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
Vec2 over(Vec2 a, Vec2 b) { return times(a, {b.x, -b.y}) * (1 / dot(b, b)); }

Vec2 integral(Vec2 w) {
  const double size = length(w);
  if (size == 0) return {};
  // Real coefficients take two products a term (Knuth, TAOCP 4.6.4).
  const Vec2 cube = times(times(w, w), w);
  const double trace = 2 * cube.x;
  const double norm = dot(cube, cube);
  double high = 0;
  double low = 0;
  for (int k = kTerms - 1; k >= 0; --k) {
    const double next = low + trace * high;
    low = kSeries[k] - norm * high;
    high = next;
  }
  // The sum of two vectors of one length halves the angle between them.
  const Vec2 half = w + Vec2{size, 0};
  const Vec2 way = w + half * (size / length(half));
  const double share = std::min(size * (1 / kToEdge), 1.0);
  const double radius = std::sqrt(std::sqrt(size * size * size * share)) * (9 - share * share) / 8;
  return times(way * (radius / length(way)), cube * high + Vec2{low, 0});
}

// From the integral to halves of a face's side.
double scale() {
  static const double value = 1 / integral({kToMiddle, 0}).x;
  return value;
}

}  // namespace

int face_of(Vec3 direction) {
  const auto [x, y, z] = direction;
  if (std::abs(z) > std::max(std::abs(x), std::abs(y))) return z > 0 ? 4 : 5;
  if (std::abs(x) >= std::abs(y)) return x > 0 ? 0 : 2;
  return y > 0 ? 1 : 3;
}

Point point_of(Vec3 direction) {
  const int face = face_of(direction);
  const Axes& axes = kAxes[face];
  const Vec3 own{dot(direction, axes.across), dot(direction, axes.down), dot(direction, axes.out)};
  const double a = std::abs(own.x);
  const double b = std::abs(own.y);
  const Vec2 w = Vec2{(2 * own.z - (a + b)) * (1 / (sqrt2 * sqrt3)), (a - b) * (1 / sqrt2)} *
                 (1 / (1 + (a + b + own.z) * (1 / sqrt3)));
  const Vec2 z = integral(w) * scale();
  const auto along = [](double from_edge, double side) {
    const double inside = std::clamp(from_edge, 0.0, 1.0) / 2;
    return side < 0 ? inside : 1 - inside;
  };
  return {face, {along(z.x - z.y, own.x), along(z.x + z.y, own.y)}};
}

Vec3 direction_of(const Point& point) {
  constexpr int kRounds = 17;  // Each leaves a fifth of the error at most.
  const double from_side = 2 * std::min(point.at.x, 1 - point.at.x);
  const double from_top = 2 * std::min(point.at.y, 1 - point.at.y);
  const Vec2 z = Vec2{from_side + from_top, from_top - from_side} * (0.5 / scale());
  Vec2 w = z * (kToMiddle * scale());
  for (int round = 0; round < kRounds && w != Vec2(); ++round) {
    w = times(w, over(z, integral(w)) * 1.2 - Vec2{0.2, 0});
  }
  const double shrink = 2 / (1 + dot(w, w));
  const double axial = (shrink - 1) / sqrt3;
  const double inward = shrink * w.x / (sqrt2 * sqrt3);
  const double aside = shrink * w.y / sqrt2;
  const Axes& axes = kAxes[point.face];
  return axes.across * ((axial - inward + aside) * (point.at.x < 0.5 ? -1 : 1)) +
         axes.down * ((axial - inward - aside) * (point.at.y < 0.5 ? -1 : 1)) + axes.out * (axial + 2 * inward);
}

}  // namespace esker::cube_sphere
