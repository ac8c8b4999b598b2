// Convolution with any kernel whose weights lie a set distance apart, on a grid of any spacing.
#pragma once

#include "core/raster.h"

namespace esker::ops {

class Kernel {
 public:
  Kernel() = default;
  // `rows` are of one length, north first, and not all zero. Of n weights, number n / 2 (from 0) is the centre.
  Kernel(std::vector<std::vector<double>> rows, double cell);

  Halo halo(Vec2 spacing) const;
  // `in` has the window of `out`, and the halo.
  void apply(ConstView in, Vec2 spacing, View out) const;

 private:
  // The product of a column and a row. The column sums to exactly `column_total`, which is 1 or 0.
  struct Term {
    std::vector<double> column;
    std::vector<double> row;
    float column_total = 1;
  };

  std::vector<Term> terms_;  // They add up to the kernel: one if it is separable, or else one for each of its rows.
  float total_ = 1;
  double cell_ = 1;
  Index columns_ = 1;
  Index rows_ = 1;
};

}  // namespace esker::ops
