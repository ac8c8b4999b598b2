// The ice age's snow line over a window, and the ranges that stand above it.
#pragma once

#include "ops/glacier/region.h"

namespace esker::ops::glacial {

class Snowfields {
 public:
  Snowfields(const Region& region, int level, const Window& window, const Progress& progress);

  // At a fractional column and row of the window's level.
  float snow_line(Vec2 place) const { return lines_.empty() ? fixed_line_ : at(lines_, place); }
  // The highest land within about 6 km.
  float summits(Vec2 place) const { return at(summits_, place); }

 private:
  float at(const Plane& plane, Vec2 place) const;

  double ratio_ = 1;  // Of the planes' cells to the window's.
  Window window_;
  Plane lines_;
  Plane summits_;
  float fixed_line_;
};

}  // namespace esker::ops::glacial
