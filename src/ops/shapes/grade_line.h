// Heights along a path: near the ground, through every pin, and never steeper than a grade.
#pragma once

#include <vector>

#include "core/geometry.h"

namespace esker::shapes {

struct Pin {
  double station = 0;  // Metres along the path.
  double height = 0;
};

class GradeLine {
 public:
  GradeLine() = default;
  // `ground` holds two or more heights, `step` metres apart. `pins` are in order, and within `grade` of one another.
  // A `closed` line ends at the height at which it starts.
  GradeLine(std::vector<double> ground, double step, double grade, std::vector<Pin> pins, bool closed);

  double at(double station) const;

 private:
  void limit_grade();
  void join_ends();
  void settle(double rounding);
  double pinned(double height, double station, double rounding) const;
  double interpolated(double station) const;
  double length() const { return step_ * double(heights_.size() - 1); }

  std::vector<double> heights_;
  double step_ = 1;
  double grade_ = 0;
  std::vector<Pin> pins_;
  std::vector<double> pin_slopes_;
};

}  // namespace esker::shapes
