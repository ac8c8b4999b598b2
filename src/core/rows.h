// SIMD kernels on rows of samples. They touch nothing past `count`.
#pragma once

#include <span>

#include "core/raster.h"

namespace esker {

// out = the sum of weights[k] * rows[k], for weights that add up to `total`. It is summed as differences from
// rows[0], so level ground stays exactly level. `out` overlaps no row.
void weighted_sum(std::span<const float* const> rows, std::span<const float> weights, float total, float* out,
                  Index count);

// Of the samples that are not voids.
struct Statistics {
  Range range;
  double sum = 0;
  Index valid = 0;
  Index voids = 0;

  double mean() const { return sum / double(valid); }
  void include(const Statistics& other) {
    range.include(other.range);
    sum += other.sum;
    valid += other.valid;
    voids += other.voids;
  }
};

Statistics statistics_of(ConstView view);

}  // namespace esker
