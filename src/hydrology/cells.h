// One value for each cell of a mesh, and loops over them that the compiler vectorises.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>

#include "core/parallel.h"
#include "core/simd.h"

namespace esker::hydrology {

// A cell's number, from 0.
using Cell = std::int32_t;

// The loops are plain C++. These inline one twice: for any CPU, and for AVX2.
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

// How many of `count` cells a thread takes at a time.
inline Cell cells_a_task(Cell count) { return std::clamp(count / 16, 1 << 11, 1 << 15); }

// Calls visit(cell) in parallel and on SIMD lanes, so no call may read what another writes.
void each_cell(Cell count, auto visit) {
  const Index size = cells_a_task(count);
  const auto run = [&](Cell task) {
    const auto body = visit;
    const Index end = std::min<Index>((task + 1) * size, count);
#pragma omp simd
    for (Index i = task * size; i < end; ++i) body(i);
  };
  parallel_for(ceil_div(count, size), [&](Index task) { run_rows_widest(run, Cell(task), Cell(task + 1)); });
}

// One value a cell, at first with any content.
template <class T>
class Cells {
 public:
  Cells() = default;
  explicit Cells(Cell count) : count_(count), values_(std::make_unique_for_overwrite<T[]>(count + 1)) {}
  Cells(Cell count, T value) : Cells(count) {
    each_cell(count, [value, out = data()](Index i) { out[i] = value; });
  }

  Cell size() const { return count_; }
  bool empty() const { return !values_; }
  std::size_t bytes() const { return values().size_bytes(); }
  T* data() { return values_.get(); }
  const T* data() const { return values_.get(); }
  T& operator[](Index i) { return values_[i]; }
  T operator[](Index i) const { return values_[i]; }
  std::span<const T> values() const { return {data(), std::size_t(count_)}; }

 private:
  Cell count_ = 0;
  std::unique_ptr<T[]> values_;
};

// 1 where water leaves, such as the sea and the edges of a plane. There is at least one.
using Outlets = Cells<std::uint8_t>;

// A different number for each cell. 32 bits wide, unlike core/hash.h, to fit SIMD lanes.
inline std::uint32_t shuffled(std::uint32_t cell, std::uint32_t key) {
  std::uint32_t h = cell * 0x9E3779B1U + key;
  h = (h ^ h >> 16) * 0x7FEB352DU;
  return (h ^ h >> 15) * 0x846CA68BU;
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

}  // namespace esker::hydrology
