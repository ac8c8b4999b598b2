// Rectangles of samples: row-major, row 0 north. A void is NaN.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "core/geometry.h"

namespace esker {

inline constexpr float kVoid = std::numeric_limits<float>::quiet_NaN();

// Samples that someone else owns, and the window of a grid that they fill. Indices count from the view's own
// north-west corner; those past its edges are good wherever the owner's memory goes on, as in a halo.
template <class Sample>
struct BasicView {
  Sample* data = nullptr;
  Index stride = 0;  // Samples from one row to the next.
  Window window;

  Index width() const { return window.width; }
  Index height() const { return window.height; }
  Sample* row(Index r) const { return data + r * stride; }
  Sample& operator()(Index c, Index r) const { return data[r * stride + c]; }

  // The same memory seen through another window of the same grid.
  BasicView crop(const Window& part) const {
    return {data + (part.row - window.row) * stride + (part.column - window.column), stride, part};
  }

  operator BasicView<const Sample>() const requires(!std::is_const_v<Sample>) { return {data, stride, window}; }
};

using View = BasicView<float>;
using ConstView = BasicView<const float>;

// Owns its samples, which are contiguous.
class Raster {
 public:
  Raster() = default;
  explicit Raster(const Window& window, float value = 0) : window_(window), samples_(window.samples(), value) {}
  Raster(Index width, Index height, float value = 0) : Raster(Window{0, 0, width, height}, value) {}

  const Window& window() const { return window_; }
  Index width() const { return window_.width; }
  Index height() const { return window_.height; }

  float& operator()(Index c, Index r) { return samples_[r * window_.width + c]; }
  float operator()(Index c, Index r) const { return samples_[r * window_.width + c]; }
  std::span<float> samples() { return samples_; }
  std::span<const float> samples() const { return samples_; }

  View view() { return {samples_.data(), window_.width, window_}; }
  ConstView view() const { return {samples_.data(), window_.width, window_}; }

 private:
  Window window_;
  std::vector<float> samples_;
};

// The two views are of one size.
inline void copy(ConstView from, View to) {
  for (Index r = 0; r < to.height(); ++r) std::copy_n(from.row(r), to.width(), to.row(r));
}

inline void fill(View view, float value) {
  for (Index r = 0; r < view.height(); ++r) std::fill_n(view.row(r), view.width(), value);
}

}  // namespace esker
