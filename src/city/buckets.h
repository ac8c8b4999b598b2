// Finds what lies near a place in a town's plan.
#pragma once

#include <vector>

#include "core/geometry.h"

namespace esker::city {

// Numbers, filed in the squares of a grid. What is past its edge is filed at the edge.
class Buckets {
 public:
  // The grid reaches `radius` metres each way from the centre.
  explicit Buckets(double radius) : half_(Index(radius / kSide) + 1), squares_(std::size_t(4 * half_ * half_)) {}

  // Both take all the squares within `reach` metres of a place, so `around` may visit a number more than once.
  void add(std::size_t number, Vec2 place, double reach = 0) {
    each(place, reach, [&](std::size_t square) { squares_[square].push_back(number); });
  }
  void around(Vec2 place, double reach, auto visit) const {
    each(place, reach, [&](std::size_t square) {
      for (const std::size_t number : squares_[square]) visit(number);
    });
  }

 private:
  static constexpr double kSide = 32;  // Metres.

  void each(Vec2 place, double reach, auto visit) const {
    const auto index = [&](double metres) {
      return Index(std::clamp(std::floor(metres / kSide) + double(half_), 0.0, double(2 * half_ - 1)));
    };
    for (Index row = index(place.y - reach); row <= index(place.y + reach); ++row) {
      for (Index column = index(place.x - reach); column <= index(place.x + reach); ++column) {
        visit(std::size_t(row * 2 * half_ + column));
      }
    }
  }

  Index half_;
  std::vector<std::vector<std::size_t>> squares_;
};

}  // namespace esker::city
