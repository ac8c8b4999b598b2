// The figures that a data set's manifest gives for each terrain.
#pragma once

#include "core/grid.h"
#include "core/rows.h"

namespace esker::api {

// Metres and degrees. Each is NaN if voids, or too few samples, leave nothing to measure.
struct Figures {
  float min = kVoid;
  float max = kVoid;
  float max_slope = kVoid;  // By Horn's (1981) differences, at the samples that have all eight neighbours.
  float center = kVoid;     // The middle sample, or the mean of the two or four that are nearest to the middle.
};

// Takes a window's heights in bands of whole rows, north first, and keeps two rows of them.
class FigureAccumulator {
 public:
  FigureAccumulator(const Grid& grid, const Window& window) : grid_(grid), window_(window) {}

  void add(ConstView band);
  const Statistics& statistics() const { return statistics_; }
  Figures figures() const;

 private:
  void add_row(const float* south);

  Grid grid_;
  Window window_;
  Index rows_ = 0;  // Seen so far.
  std::vector<float> north_;
  std::vector<float> middle_;
  Statistics statistics_;
  double steepest_ = -1;  // The gradient, squared.
  double center_ = 0;
};

}  // namespace esker::api
