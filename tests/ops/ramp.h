// Shows what an op that maps height to height does to every height.
#pragma once

#include "ops/formula.h"

namespace esker::test {

// Applies a layer to ground that rises from 100 m to 300 m. Column c was 100 + c / 10 metres high.
inline Raster over_ramp(const std::string& keys) {
  return build_with_formula([](double x, double) { return 100 + x / 10; },
                            R"(world = {size = [2000, 1], resolution = [2001, 2]}
      layer = [{op = "constant"}, {)" +
                                keys + "}]");
}

// What became of `height`.
inline double image_of(const Raster& ramp, double height) { return ramp(std::llround((height - 100) * 10), 0); }

// The largest change in slope from one sample to the next, in metres of new height to a metre of old.
inline double sharpest_bend(const Raster& ramp) {
  double sharpest = 0;
  for (Index c = 1; c + 1 < ramp.width(); ++c) {
    sharpest = std::max(sharpest, 10 * std::abs(double(ramp(c - 1, 0)) - 2.0 * ramp(c, 0) + ramp(c + 1, 0)));
  }
  return sharpest;
}

}  // namespace esker::test
