#include "ops/shapes/polyline.h"

#include <bit>

namespace esker::shapes {

Polyline::Polyline(std::vector<Vec3> points, bool closed) : points_(std::move(points)), closed_(closed) {
  const std::size_t leaves = std::bit_ceil(std::size_t(segments()));
  boxes_.assign(2 * leaves, Box::empty());
  for (Index i = 0; i < segments(); ++i) {
    boxes_[leaves + i] = Box::at(points_[i]).with(Box::at(points_[i + 1]));
  }
  for (std::size_t node = leaves - 1; node > 0; --node) boxes_[node] = boxes_[2 * node].with(boxes_[2 * node + 1]);
}

std::vector<Index> Polyline::near(const Box& box) const {
  std::vector<Index> found;
  collect(1, box, found);
  return found;
}

// A segment has no pull on a box that lies wholly ahead of it, or wholly behind. Rounding keeps the order of dot
// products, so the corners decide exactly as `pulls` would.
std::vector<Index> Polyline::pulling(const Box& box, double range) const {
  std::vector<Index> found = near(box.grown(range));
  std::erase_if(found, [&](Index i) {
    if (i == 0 || i + 1 == segments()) return false;
    const auto lies_on = [&](double side) {
      const auto past = [&](Vec3 from, Vec3 way) { return side * dot(box.corner(way * -side) - from, way) > 0; };
      return past(points_[i], step(i - 1)) && past(points_[i], step(i)) && past(points_[i + 1], step(i));
    };
    return lies_on(1) || lies_on(-1);
  });
  return found;
}

void Polyline::collect(std::size_t node, const Box& box, std::vector<Index>& found) const {
  const std::size_t leaves = boxes_.size() / 2;
  if (!boxes_[node].meets(box)) return;
  if (node >= leaves) return found.push_back(Index(node - leaves));
  collect(2 * node, box, found);
  collect(2 * node + 1, box, found);
}

Nearby::Nearby(const Polyline& line, const Box& patch, double range)
    : line_(line),
      range_(range),
      shared_(line.pulling(patch, range)),
      apart_(shared_.size() > 64 && length(patch.size()) > 8 * range) {}

const std::vector<Index>& Nearby::search(Vec3 position) { return own_ = line_.near(Box::at(position).grown(range_)); }

}  // namespace esker::shapes
