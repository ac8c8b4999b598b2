// Cuts lines and polygons where they cross the date line (RFC 7946, section 3.1.9).
#pragma once

#include <vector>

#include "core/space.h"

namespace esker {

// x is a longitude, which runs on past 180 and -180 without a jump. Edges are straight in longitude and latitude.
using Polyline = std::vector<Vec3>;
// The outer ring, anticlockwise, then the holes, clockwise. Each ends where it began. One round a pole runs
// through 360 degrees and is closed along that pole, in its last three edges; one round both is a rectangle with holes.
using Rings = std::vector<Polyline>;

// The pieces have longitudes from -180 to 180. Those of a line are in its order.
std::vector<Polyline> cut_line_at_date_line(const Polyline& line);
std::vector<Rings> cut_polygon_at_date_line(const Rings& polygon);

}  // namespace esker
