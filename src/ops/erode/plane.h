// Samples on square cells, and the small filters that erosion applies to them over and over.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <utility>

#include "core/grid.h"
#include "core/parallel.h"
#include "core/raster.h"
#include "core/simd.h"

namespace esker::erosion {

// A sample's place in a plane: row * width + column.
using Cell = std::int32_t;

// What to add to a cell to reach its neighbours. At an edge that does not wrap, the step is 0.
struct Around {
  Cell west = 0;
  Cell east = 0;
  Cell north = 0;
  Cell south = 0;
};

// Erosion's loops are plain C++, which the compiler vectorises. These inline one twice: for any CPU, and for AVX2.
[[gnu::flatten]] void run_rows(const auto& visit, Cell first, Cell end) {
  for (Cell y = first; y < end; ++y) visit(y);
}
#ifdef __x86_64__
[[gnu::target("avx2")]]
#endif
[[gnu::flatten]] void
run_rows_wide(const auto& visit, Cell first, Cell end) {
  for (Cell y = first; y < end; ++y) visit(y);
}

void run_rows_widest(const auto& visit, Cell first, Cell end) {
  if (current_simd().starts_with("avx")) return run_rows_wide(visit, first, end);
  run_rows(visit, first, end);
}

// A wrapped shape leaves out its repeated edges.
struct Shape {
  Cell width = 0;
  Cell height = 0;
  bool wrap = false;

  static Shape of(const Grid& grid) { return {Cell(grid.written().width), Cell(grid.written().height), grid.wrap}; }

  Cell cells() const { return width * height; }
  Shape doubled() const { return {2 * width - (wrap ? 0 : 1), 2 * height - (wrap ? 0 : 1), wrap}; }
  Shape halved() const { return {(width + 1) / 2, (height + 1) / 2, wrap}; }
  Around around(Cell x, Cell y) const {
    const Cell lap = wrap ? width - 1 : 0;
    const Cell drop = wrap ? (height - 1) * width : 0;
    return {x > 0 ? -1 : lap, x < width - 1 ? 1 : -lap, y > 0 ? -width : drop, y < height - 1 ? width : -drop};
  }
  bool on_edge(Cell x, Cell y) const { return !wrap && (x == 0 || y == 0 || x == width - 1 || y == height - 1); }

  // Calls visit(y) for every row, in parallel if there is enough to share.
  void each_row(auto visit) const {
    const Cell rows = std::max(std::clamp(cells() / 16, 1 << 11, 1 << 15) / std::max(width, 1), 1);
    parallel_for(ceil_div(height, rows), [&](Index part) {
      const Cell first = Cell(part) * rows;
      run_rows_widest(visit, first, std::min(first + rows, height));
    });
  }
  // These two call visit(cell) and visit(cell, around) on SIMD lanes, so no call may read what another writes.
  void each_cell(auto visit) const {
    each_row([&](Cell y) {
      const auto body = visit;
      const Index end = Index(y + 1) * width;
#pragma omp simd
      for (Index i = Index(y) * width; i < end; ++i) body(i);
    });
  }
  void each_around(auto visit) const {
    each_row([&](Cell y) {
      const auto body = visit;
      const Index first = Index(y) * width;
      const Index last = first + width - 1;
      const Around edge = around(0, y);
      const Cell north = edge.north;
      const Cell south = edge.south;
      for (Index i = first; i <= last; i += std::max(width - 1, 1)) body(i, around(Cell(i - first), y));
#pragma omp simd
      for (Index i = first + 1; i < last; ++i) body(i, Around{-1, 1, north, south});
    });
  }
};

// The first four share a side with the cell. At an edge that does not wrap, some repeat or are the cell itself.
inline std::array<Cell, 8> neighbours(const Shape& shape, Cell i) {
  const auto [west, east, north, south] = shape.around(i % shape.width, i / shape.width);
  return {i + west,         i + east,         i + north,        i + south,
          i + north + west, i + north + east, i + south + west, i + south + east};
}

// A different number for each cell. 32 bits wide, unlike core/hash.h, to fit SIMD lanes.
inline std::uint32_t shuffled(std::uint32_t cell, std::uint32_t key) {
  std::uint32_t h = cell * 0x9E3779B1U + key;
  h = (h ^ h >> 16) * 0x7FEB352DU;
  return (h ^ h >> 15) * 0x846CA68BU;
}

// One value a cell, at first with any content.
template <class T>
class Cells {
 public:
  Cells() = default;
  explicit Cells(Shape shape) : shape_(shape), values_(std::make_unique_for_overwrite<T[]>(shape.cells() + 1)) {}
  Cells(Shape shape, T value) : Cells(shape) {
    shape.each_row([&](Cell y) { std::fill_n(data() + y * shape.width, shape.width, value); });
  }

  const Shape& shape() const { return shape_; }
  bool empty() const { return !values_; }
  T* data() { return values_.get(); }
  const T* data() const { return values_.get(); }
  T& operator[](Index i) { return values_[i]; }
  T operator[](Index i) const { return values_[i]; }
  std::span<const T> values() const { return {data(), std::size_t(shape_.cells())}; }

 private:
  Shape shape_;
  std::unique_ptr<T[]> values_;
};

using Plane = Cells<float>;

// From value(cell), and from value(cell, around).
Plane per_cell(Shape shape, auto value) {
  Plane result(shape);
  shape.each_cell([value, out = result.data()](Index i) { out[i] = value(i); });
  return result;
}
Plane per_neighbourhood(Shape shape, auto value) {
  Plane result(shape);
  shape.each_around([value, out = result.data()](Index i, Around around) { out[i] = value(i, around); });
  return result;
}

// condition ? a : b, in a form that the compiler cannot turn into a branch.
template <class T>
T pick(bool condition, T a, T b) {
  const std::int32_t mask = -std::int32_t(condition);
  return std::bit_cast<T>((std::bit_cast<std::int32_t>(a) & mask) | (std::bit_cast<std::int32_t>(b) & ~mask));
}
inline float lesser(float a, float b) { return a < b ? a : b; }
inline float greater(float a, float b) { return a > b ? a : b; }
inline float positive(float value) { return greater(value, 0); }
inline float between(float value, float low, float high) { return lesser(greater(value, low), high); }
// 0 at `zero`, 1 at `one`, and level beyond them.
inline float ramp(float value, float zero, float one) { return between((value - zero) * (1 / (one - zero)), 0, 1); }

// The 3 x 3 binomial mean about a cell.
inline float soft(const float* values, Index i, Around around) {
  const auto row = [&](Index j) { return (values[j + around.west] + values[j + around.east]) + 2 * values[j]; };
  return ((row(i + around.north) + row(i + around.south)) + 2 * row(i)) * (1.0F / 16);
}

// The first rows and columns of `view`.
Plane plane_of(ConstView view, Shape shape);
// Over the grid's whole window, so with a wrapped plane's repeated edges.
Raster raster_of(const Plane& plane);

Range range_of(const Plane& plane);

Plane blurred(const Plane& plane, int passes = 1);
// Rise over one cell.
Plane steepness_of(const Plane& plane);
// Bilinear.
Plane doubled(const Plane& plane);
// Keeps the shapes that cells 2^halvings times as large could show.
Plane low_pass(const Plane& plane, int halvings);

// Bicubic samples of `plane`, each taken (east, south) cells of the result away from its own place. The result has
// the offsets' shape: the plane's own, or that doubled.
Plane displaced(const Plane& plane, const Plane& east, const Plane& south);

}  // namespace esker::erosion
