#include "ops/roads/envelope.h"

#include <bit>

namespace esker::roads {
namespace {

using shapes::as;
using shapes::Box;
using shapes::Patch;

// Along each axis, the greater of the two, or 0.
Vec2 gap(Vec2 a, Vec2 b) { return {std::max(std::max(a.x, b.x), 0.0), std::max(std::max(a.y, b.y), 0.0)}; }
Vec3 gap(Vec3 a, Vec3 b) {
  const Vec2 level = gap(a.ground(), b.ground());
  return {level.x, level.y, std::max(std::max(a.z, b.z), 0.0)};
}

double area_between(Vec2 a, Vec2 b) { return std::abs(cross(a, b)); }
double area_between(Vec3 a, Vec3 b) { return length(cross(a, b)); }

}  // namespace

Envelope::Envelope(std::vector<Vec3> points, std::vector<Span> spans, double slope, double period)
    : points_(std::move(points)),
      spans_(std::move(spans)),
      tree_(2 * std::bit_ceil(spans_.size())),
      slope_(slope),
      period_(period) {
  const std::size_t leaves = tree_.size() / 2;
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    if (spans_[i].from == HUGE_VAL) continue;
    tree_[leaves + i] = {Box::at(points_[i]).with(Box::at(points_[i + 1])), std::min(spans_[i].from, spans_[i].to)};
  }
  for (std::size_t node = leaves - 1; node > 0; --node) {
    tree_[node] = {tree_[2 * node].box.with(tree_[2 * node + 1].box),
                   std::min(tree_[2 * node].height, tree_[2 * node + 1].height)};
  }
}

Envelope Envelope::verge(const std::vector<Vec3>& points, double half_width, double period) {
  return {points, std::vector(points.size() - 1, Span{-half_width, -half_width}), 1, period};
}

// No cone of the node is lower in the box with these corners, however it is rounded.
template <class Point>
double Envelope::least(std::size_t node, Point low, Point high) const {
  constexpr double kRounding = 1e-4;  // Metres.
  const Box& own = tree_[node].box;
  return tree_[node].height + slope_ * length(gap(as<Point>(own.low) - high, low - as<Point>(own.high))) - kRounding;
}

bool Envelope::reaches(std::size_t node, const Box& box, double ceiling) const {
  if (!(least(node, box.low, box.high) < ceiling)) return false;
  return 2 * node >= tree_.size() || reaches(2 * node, box, ceiling) || reaches(2 * node + 1, box, ceiling);
}

// The lowest place lies downhill of the foot, where the line's grade equals the slope times the sine of the angle.
template <class Point>
void Envelope::try_cone(std::size_t leaf, Search<Point>& search) const {
  const std::size_t segment = leaf - tree_.size() / 2;
  const Point along = as<Point>(points_[segment + 1] - points_[segment]);
  const Point offset = search.position - as<Point>(points_[segment]);
  const double rise = spans_[segment].to - spans_[segment].from;
  const double squared = dot(along, along);
  const double spare = slope_ * slope_ * squared - rise * rise;
  double share = rise > 0 ? 0 : 1;
  if (spare > 0) {
    const double downhill = rise == 0 ? 0 : rise * area_between(along, offset) / std::sqrt(spare);
    share = std::clamp((dot(offset, along) - downhill) / squared, 0.0, 1.0);
  }
  const double distance = length(offset - along * share);
  const double height = spans_[segment].from + rise * share + slope_ * distance;
  // A tie goes to the first segment, whichever was tried first.
  if (height < search.lowest.height || (height == search.lowest.height && leaf < search.leaf)) {
    search.lowest = {height, distance};
    search.leaf = leaf;
  }
}

// Branch and bound, the more promising half first.
template <class Point>
void Envelope::descend(std::size_t node, Search<Point>& search) const {
  if (2 * node >= tree_.size()) return try_cone(node, search);
  const Point point = search.position;
  const std::array bounds{least(2 * node, point, point), least(2 * node + 1, point, point)};
  const std::size_t first = bounds[1] < bounds[0] ? 1 : 0;
  for (const std::size_t half : {first, 1 - first}) {
    if (bounds.at(half) < search.lowest.height) descend(2 * node + half, search);
  }
}

// Visits the patch as it is seen by each copy that may be under the ceiling there.
void Envelope::each_copy(const Patch& patch, const shapes::Copies& copies, double ceiling,
                         const shapes::PatchVisitor& visit) const {
  if (!(tree_[1].height < ceiling)) return;
  // In a wrapped world, each place on the line has a copy within one period.
  const double range = std::min((ceiling - tree_[1].height) / slope_ + 1, period_);
  copies.each(patch, tree_[1].box.grown(range), [&](const Patch& seen) {
    if (reaches(1, seen.box(), ceiling)) visit(seen);
  });
}

bool Envelope::dips_under(const Patch& patch, const shapes::Copies& copies, double ceiling) const {
  bool dips = false;
  each_copy(patch, copies, ceiling, [&](const Patch&) { dips = true; });
  return dips;
}

void Envelope::lower(const Patch& patch, const shapes::Copies& copies, std::span<Lowest> samples) const {
  double ceiling = -HUGE_VAL;
  patch.each_sample([&](Index i, float&) { ceiling = std::max(ceiling, samples[i].height); });
  each_copy(patch, copies, ceiling, [&](const Patch& seen) {
    std::size_t likely = 0;  // The last sample's leaf, which leaves little to search.
    seen.each([&](Index i, auto position, float&) {
      if (!(least(1, position, position) < samples[i].height)) return;
      Search<decltype(position)> search{position, samples[i]};
      if (likely != 0) try_cone(likely, search);
      descend(1, search);
      samples[i] = search.lowest;
      likely = search.leaf;
    });
  });
}

}  // namespace esker::roads
