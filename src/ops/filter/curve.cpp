// Passes heights through a smooth curve.
#include <fmt/format.h>

#include "engine/op_type.h"

namespace esker::ops {
namespace {

// The curve's slope at each point, such that no cubic piece leaves the range of its two ends (Fritsch & Butland 1984).
std::vector<double> monotone_slopes(const std::vector<Vec2>& points) {
  const Index last = std::ssize(points) - 1;
  const auto run = [&](Index piece) { return points[piece + 1].x - points[piece].x; };
  const auto chord = [&](Index piece) { return (points[piece + 1].y - points[piece].y) / run(piece); };
  std::vector<double> slopes(points.size(), chord(0));
  if (last == 1) return slopes;
  for (Index i = 1; i < last; ++i) {
    const double before = 2 * run(i) + run(i - 1);
    const double after = run(i) + 2 * run(i - 1);
    slopes[i] = chord(i - 1) * chord(i) > 0 ? (before + after) / (before / chord(i - 1) + after / chord(i)) : 0;
  }
  // With no bend at its ends, the curve runs on smoothly into straight lines.
  slopes[0] = (3 * chord(0) - slopes[1]) / 2;
  slopes[last] = (3 * chord(last - 1) - slopes[last - 1]) / 2;
  return slopes;
}

struct Curve {
  std::vector<Vec2> points;

  static constexpr auto name = "curve";
  static constexpr auto summary = "Reshapes the profile of the land, by a smooth curve from old heights to new";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare};

  static void describe(Parameters<Curve>& p) {
    p.level("points", &Curve::points,
            "[old, new] heights, lowest first; past the ends the curve runs straight on. By default 50% sinks to 25%, "
            "for wide valleys and steep peaks")
        .items(2, 256);
  }

  void prepare(const Setting& setting) {
    if (points.empty()) points = default_points(setting.relief());
    for (std::size_t i = 1; i < points.size(); ++i) {
      if (points[i].x - points[i - 1].x >= kClosest) continue;
      setting.fail("points",
                   fmt::format("the old heights in \"points\" must rise, but point {} has {:g} m after {:g} m", i + 1,
                               points[i].x, points[i - 1].x),
                   "list them as [old, new], from the lowest old height to the highest");
    }
    slopes_ = monotone_slopes(points);
  }

  void apply(const Block& block) const {
    block.transform([this](float height) { return at(height); });
  }

 private:
  static constexpr double kClosest = 1e-9;  // Metres.

  static std::vector<Vec2> default_points(Range relief) {
    if (!(relief.span() > 4 * kClosest)) return {{0, 0}, {1, 1}};
    return {{relief.low, relief.low}, {relief.middle(), relief.low + relief.span() / 4}, {relief.high, relief.high}};
  }

  double at(double height) const {
    const Index next = std::ranges::upper_bound(points, height, {}, &Vec2::x) - points.begin();
    const Index i = std::max<Index>(next - 1, 0);
    const double along = height - points[i].x;
    if (next == 0 || next == std::ssize(points)) return points[i].y + slopes_[i] * along;
    const Vec2 piece = points[next] - points[i];
    const double t = along / piece.x;
    return points[i].y + piece.y * t * t * (3 - 2 * t) + along * (1 - t) * (slopes_[i] * (1 - t) - slopes_[next] * t);
  }

  std::vector<double> slopes_;
};

}  // namespace

OpType curve() { return op_type<Curve>(); }

}  // namespace esker::ops
