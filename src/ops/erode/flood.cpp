#include "ops/erode/flood.h"

#include <array>
#include <bit>

namespace esker::erosion {
namespace {

// A priority queue in constant time: one list a level, and two tiers of bits to find the lowest that is not empty.
class Shore {
 public:
  static constexpr int kLevels = 1 << 16;

  explicit Shore(Shape shape) : next_(shape) {}

  void push(Cell cell, int level) {
    List& list = lists_[level];
    (list.first < 0 ? list.first : next_[list.last]) = cell;
    list.last = cell;
    words_[level >> 6] |= std::uint64_t(1) << (level & 63);
    groups_[level >> 12] |= std::uint64_t(1) << (level >> 6 & 63);
    lowest_group_ = std::min(lowest_group_, level >> 12);
  }

  // The shore must not be empty.
  Cell pop() {
    while (groups_[lowest_group_] == 0) ++lowest_group_;
    const int word = lowest_group_ << 6 | std::countr_zero(groups_[lowest_group_]);
    List& list = lists_[word << 6 | std::countr_zero(words_[word])];
    const Cell cell = list.first;
    if (cell != list.last) {
      list.first = next_[cell];
    } else {
      list.first = -1;
      words_[word] &= words_[word] - 1;
      if (words_[word] == 0) groups_[lowest_group_] &= groups_[lowest_group_] - 1;
    }
    return cell;
  }

 private:
  struct List {
    Cell first = -1;
    Cell last = -1;
  };

  Cells<Cell> next_;
  std::vector<List> lists_ = std::vector<List>(kLevels);
  std::array<std::uint64_t, kLevels / 64> words_{};
  std::array<std::uint64_t, kLevels / 4096> groups_{};
  int lowest_group_ = 0;
};

}  // namespace

Flood flood(const Plane& heights, const Outlets& outlets) {
  const Shape shape = heights.shape();
  const Range range = range_of(heights);
  const auto low = float(range.low);
  const auto scale = float(range.span() > 1e-30 ? (Shore::kLevels - 2) / range.span() : 0);
  Cells<std::uint16_t> levels(shape);  // 0 once the cell is on the shore.
  shape.each_cell([out = levels.data(), z = heights.data(), low, scale](Index i) {
    out[i] = std::uint16_t(Cell((z[i] - low) * scale) + 1);
  });

  Flood result{Cells<Cell>(shape), Cells<Cell>(shape)};
  Shore shore(shape);
  const auto reach = [&](Cell cell, Cell from) {
    shore.push(cell, levels[cell]);
    levels[cell] = 0;
    result.way_out[cell] = from;
  };
  for (Cell i = 0; i < shape.cells(); ++i) {
    if (outlets[i] != 0) reach(i, i);
  }
  for (Cell taken = 0; taken < shape.cells(); ++taken) {
    const Cell i = result.order[taken] = shore.pop();
    const auto [west, east, north, south] = shape.around(i % shape.width, i / shape.width);
    const std::array steps{west, east, north, south, north + west, north + east, south + west, south + east};
    unsigned fresh = 0;  // Gathered first, since a branch on each neighbour would often be mispredicted.
    for (std::size_t k = 0; k < steps.size(); ++k) fresh |= unsigned(levels[i + steps[k]] != 0) << k;
    for (; fresh != 0; fresh &= fresh - 1) {
      const Cell next = i + steps[std::countr_zero(fresh)];
      if (levels[next] != 0) reach(next, i);  // At an edge, two steps may lead to one cell.
    }
  }
  return result;
}

void breach(Plane& heights, const Outlets& outlets, float drop) {
  const auto [order, way_out] = flood(heights, outlets);
  for (Cell k = heights.shape().cells(); k-- > 0;) {
    const Cell i = order[k];
    if (way_out[i] != i) heights[way_out[i]] = lesser(heights[way_out[i]], heights[i] - drop);
  }
}

void fill_hollows(Plane& heights, const Outlets& outlets, float drop) {
  const auto [order, way_out] = flood(heights, outlets);
  for (const Cell i : order.values()) {
    if (way_out[i] != i) heights[i] = greater(heights[i], heights[way_out[i]] + drop);
  }
}

}  // namespace esker::erosion
