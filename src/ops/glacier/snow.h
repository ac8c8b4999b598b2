// The ice age's snow line over a window, and the ranges that stand above it.
#pragma once

#include "ops/glacier/region.h"

namespace esker::ops::glacial {

class Snowfields {
 public:
  Snowfields(const Region& region, int level, const Window& window, const Progress& progress);

  // At a fractional column and row of the window's level.
  float snow_line(Vec2 place) const { return lines_.values.empty() ? fixed_line_ : lines_.at(place); }
  // The highest land within about 6 km.
  float summits(Vec2 place) const { return summits_.at(place); }

 private:
  // A plane of a coarser level.
  struct Overview {
    void cover(const Window& fine, int halvings, Index halo);
    float at(Vec2 place) const;

    double ratio = 1;  // Of its cells to the window's.
    Window window;
    Plane values;
  };

  Overview lines_;
  Overview summits_;
  float fixed_line_;
};

}  // namespace esker::ops::glacial
