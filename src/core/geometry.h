// Points, ranges and rectangles.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace esker {

// A column or row of a grid, or a count of them.
using Index = std::int64_t;

// Metres, unless its owner says otherwise: x east, y north.
struct Vec2 {
  double x = 0;
  double y = 0;

  friend bool operator==(Vec2, Vec2) = default;
  friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec2 operator*(Vec2 a, double factor) { return {a.x * factor, a.y * factor}; }
};

inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double length(Vec2 a) { return std::sqrt(dot(a, a)); }

// A closed interval. It starts empty, and grows to hold what it is given.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  bool empty() const { return !(low <= high); }
  double span() const { return high - low; }
  double middle() const { return (low + high) / 2; }
  void include(Range other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
  friend bool operator==(Range, Range) = default;
};

// A rectangle of ground, from its south-west corner.
struct Extent {
  Vec2 origin;
  Vec2 size;

  Vec2 center() const { return origin + size * 0.5; }
  double longer_side() const { return std::max(size.x, size.y); }
  double shorter_side() const { return std::min(size.x, size.y); }
  friend bool operator==(const Extent&, const Extent&) = default;
};

// Samples needed on each side of a window.
struct Halo {
  Index columns = 0;
  Index rows = 0;
};

// A rectangle of a grid's samples, from its north-west corner. It may lie partly or wholly outside the grid.
struct Window {
  Index column = 0;
  Index row = 0;
  Index width = 0;
  Index height = 0;

  Index end_column() const { return column + width; }
  Index end_row() const { return row + height; }
  Index samples() const { return width * height; }
  bool empty() const { return width <= 0 || height <= 0; }
  bool contains(const Window& other) const {
    return other.column >= column && other.row >= row && other.end_column() <= end_column() &&
           other.end_row() <= end_row();
  }
  Window grown(Halo halo) const {
    return {column - halo.columns, row - halo.rows, width + 2 * halo.columns, height + 2 * halo.rows};
  }
  friend bool operator==(const Window&, const Window&) = default;
};

// The smallest window that holds both.
inline Window enclosing(const Window& a, const Window& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  const Index column = std::min(a.column, b.column);
  const Index row = std::min(a.row, b.row);
  return {column, row, std::max(a.end_column(), b.end_column()) - column, std::max(a.end_row(), b.end_row()) - row};
}

// The samples in both; empty if there are none.
inline Window overlap(const Window& a, const Window& b) {
  const Index column = std::max(a.column, b.column);
  const Index row = std::max(a.row, b.row);
  return {column, row, std::min(a.end_column(), b.end_column()) - column, std::min(a.end_row(), b.end_row()) - row};
}

// Division that rounds down, and its remainder, which is never negative. `divisor` is positive.
inline Index floor_mod(Index value, Index divisor) {
  const Index remainder = value % divisor;
  return remainder < 0 ? remainder + divisor : remainder;
}
inline Index floor_div(Index value, Index divisor) { return (value - floor_mod(value, divisor)) / divisor; }
inline Index ceil_div(Index value, Index divisor) { return -floor_div(-value, divisor); }

}  // namespace esker
