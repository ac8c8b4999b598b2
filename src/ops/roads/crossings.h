// Where water passes under an engineered road.
#pragma once

#include "ops/roads/design.h"

namespace esker::roads {

// Short lines, in order along the road, whose values are a width, a shoulder, and 0 or 1 for "bridge" and "culvert".
// A bridge is a stretch of the centre line. A culvert runs from the bottom of a hollow that the road has made to the
// nearest lower ground that drains. `line` is the road's design, `lay` writes a block's input with the road on it, and
// `longitude` is as for shapes::trace_line.
std::vector<Feature> crossings_of(const Brief& brief, const shapes::GradeLine& line,
                                  const std::function<void(const Block&)>& lay, double longitude,
                                  const Progress& progress);

}  // namespace esker::roads
