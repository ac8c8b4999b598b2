#include "ops/shapes/box_index.h"

#include <bit>
#include <numeric>

#include "ops/shapes/survey.h"

namespace esker::shapes {
namespace {

// Orders `items`, which fill the first of `room` leaves, so that each half lies to one side of the longest axis.
void split(std::span<std::size_t> items, std::size_t room, std::span<const Box> boxes) {
  if (items.size() <= 2) return;
  const std::size_t half = room / 2;
  if (items.size() <= half) return split(items, half, boxes);
  Box centres = Box::empty();
  for (const std::size_t item : items) centres = centres.with(Box::at(boxes[item].centre()));
  const Vec3 size = centres.size();
  const Vec3 axis = size.x >= std::max(size.y, size.z) ? Vec3{1, 0, 0}
                    : size.y >= size.z                 ? Vec3{0, 1, 0}
                                                       : Vec3{0, 0, 1};
  std::ranges::nth_element(items, items.begin() + Index(half), {},
                           [&](std::size_t item) { return dot(boxes[item].centre(), axis); });
  split(items.first(half), half, boxes);
  split(items.subspan(half), half, boxes);
}

}  // namespace

BoxIndex::BoxIndex(std::span<const Box> boxes, std::optional<Vec2> period) : period_(period), items_(boxes.size()) {
  const std::size_t leaves = std::bit_ceil(boxes.size());
  std::iota(items_.begin(), items_.end(), 0);
  split(items_, leaves, boxes);
  tree_.assign(2 * leaves, Box::empty());
  for (std::size_t i = 0; i < items_.size(); ++i) tree_[leaves + i] = boxes[items_[i]];
  for (std::size_t node = leaves - 1; node > 0; --node) tree_[node] = tree_[2 * node].with(tree_[2 * node + 1]);
}

std::vector<std::size_t> BoxIndex::near(const Box& box) const {
  std::vector<std::size_t> found;
  collect(1, box, found);
  std::ranges::sort(found);
  return found;
}

Window BoxIndex::part_of(const Patch& patch, const Box& box, const Grid& grid) const {
  if (period_ || grid.planet) return patch.out.window;
  const Box own = patch.box();
  if (!own.meets(box)) return {};
  const Box shared{{std::max(own.low.x, box.low.x), std::max(own.low.y, box.low.y)},
                   {std::min(own.high.x, box.high.x), std::min(own.high.y, box.high.y)}};
  return overlap(patch.out.window, window_around(grid, shared));
}

bool BoxIndex::meets(const Box& a, const Box& b) const {
  if (!period_) return a.meets(b);
  const Vec3 least = a.low - b.high;
  const Vec3 most = a.high - b.low;
  return std::ceil(least.x / period_->x) <= most.x / period_->x &&
         std::ceil(least.y / period_->y) <= most.y / period_->y;
}

void BoxIndex::collect(std::size_t node, const Box& box, std::vector<std::size_t>& found) const {
  const std::size_t leaves = tree_.size() / 2;
  if (tree_[node].low.x == HUGE_VAL || !meets(tree_[node], box)) return;
  if (node >= leaves) return found.push_back(items_[node - leaves]);
  collect(2 * node, box, found);
  collect(2 * node + 1, box, found);
}

}  // namespace esker::shapes
