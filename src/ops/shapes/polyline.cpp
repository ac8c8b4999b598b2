#include "ops/shapes/polyline.h"

#include <bit>

namespace esker::shapes {

Polyline::Polyline(std::vector<Vec2> points, bool closed) : points_(std::move(points)), closed_(closed) {
  const std::size_t leaves = std::bit_ceil(std::size_t(segments()));
  boxes_.assign(2 * leaves, {{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}});
  for (Index i = 0; i < segments(); ++i) {
    boxes_[leaves + i] = Box{points_[i], points_[i]}.with({points_[i + 1], points_[i + 1]});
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
  const std::array<Vec2, 4> corners{box.low, {box.low.x, box.high.y}, {box.high.x, box.low.y}, box.high};
  std::vector<Index> found = near(box.grown(range));
  std::erase_if(found, [&](Index i) {
    if (i == 0 || i + 1 == segments()) return false;
    const auto lies_on = [&](double side) {
      return std::ranges::all_of(corners, [&](Vec2 corner) {
        return side * dot(corner - points_[i], step(i - 1)) > 0 && side * dot(corner - points_[i], step(i)) > 0 &&
               side * dot(corner - points_[i + 1], step(i)) > 0;
      });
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

}  // namespace esker::shapes
