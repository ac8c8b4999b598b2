// The rings that bound a lake, in a plot. The water is on the left of each, and none repeats its first point.
#pragma once

#include "ops/water/drawn/plot.h"

namespace esker::drawn {

using Ring = std::vector<Vec2>;

// `count` points, evenly spaced.
Ring resampled(const Ring& ring, std::size_t count);
// Toward the land.
Vec2 outward(const Ring& ring, std::size_t i);

// Anticlockwise about the origin, with the area of a circle of this radius: a few lobes, with bays between points.
Ring lobed(double radius, Hash seed);

// The mean of each item and its neighbours, `passes` times over. The ends of an open line stay.
template <class Item>
std::vector<Item> smoothed(std::vector<Item> items, int passes, bool closed) {
  const std::size_t count = items.size();
  for (std::vector<Item> before; passes > 0; --passes) {
    before = items;
    for (std::size_t i = closed ? 0 : 1; i + (closed ? 0 : 1) < count; ++i) {
      items[i] = before[i] * 0.5 + (before[(i + count - 1) % count] + before[(i + 1) % count]) * 0.25;
    }
  }
  return items;
}

class Shore {
 public:
  explicit Shore(std::vector<Ring> rings);

  const std::vector<Ring>& rings() const { return rings_; }
  const Box& bounds() const { return bounds_; }
  // Twice the area over the length of the shore: a circle's radius, and a long lake's width.
  double girth() const { return girth_; }
  // With its corners rounded, and small bays and points.
  Shore roughened(Hash seed) const;

  // Metres from the shore; negative in the water. On land that is farther than `reach`, it may be HUGE_VAL.
  double inland(Vec2 point, double reach = HUGE_VAL) const;
  void inland(const Spots& spots, double reach, std::span<double> distances) const;

 private:
  // The sides of a ring that start at its points from `first` up to `end`.
  struct Run {
    std::size_t ring = 0;
    std::size_t first = 0;
    std::size_t end = 0;
    Box box;
  };

  void each_side(const Run& run, auto visit) const;
  // It is exact if it is under `reach`.
  double gap_to(Vec2 point, double reach) const;
  bool holds(Vec2 point) const;

  std::vector<Ring> rings_;
  std::vector<Run> runs_;
  Box bounds_ = Box::empty();
  double girth_ = 0;
};

}  // namespace esker::drawn
