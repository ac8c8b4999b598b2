// Measures the layers beneath each percentage.
#pragma once

#include "engine/plan.h"

namespace esker {

// It keeps the samples that it last measured, so that a stack of percentages computes each layer once.
class ReliefGauge {
 public:
  // The lowest and highest of all the grid's samples.
  Range measure(const Node& node, const Grid& grid, const Progress& progress);

 private:
  Plan::Known last_;
};

// How far all of the world has risen, or sunk if negative, as a coarse grid shows it. 0 if only part of it has.
float common_rise(const NodePtr& before, const NodePtr& after, const Grid& world, const Progress& progress);

}  // namespace esker
