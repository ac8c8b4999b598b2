// Curves as the lines and rings of features, in the world's coordinates.
#pragma once

#include <functional>
#include <span>

#include "core/features.h"
#include "ops/shapes/datum.h"

namespace esker::shapes {

struct Traceable {
  std::function<Vec3(double)> point;
  std::function<double(double)> height;
  std::vector<double> stops;  // Rising values of the parameter, each of which becomes a vertex.
  double tolerance = 0;       // Metres that a planet's line may stray, where it is drawn straight in degrees.
};

// On a planet, longitudes start within 180 degrees of `longitude`, and never jump by a turn.
std::vector<Vec3> trace_line(const Traceable& curve, const Datum& datum, double longitude);

// The parts of the polygon to the left of a closed curve, which has one height. On a planet, one round a pole is closed
// along that pole, and one round both is the whole map with a hole.
std::vector<std::vector<Vec3>> trace_polygon(const Traceable& curve, const Datum& datum, double longitude);

}  // namespace esker::shapes
