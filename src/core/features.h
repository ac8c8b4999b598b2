// Lines, polygons and instances: what a terrain has beside its rasters.
#pragma once

#include <string>
#include <vector>

#include "core/space.h"

namespace esker {

enum class FeatureKind { lines, polygons, instances };

// A point's x and y are the world's, which on a planet are degrees, and its z is a height in metres.
struct Feature {
  std::uint64_t id = 0;  // The same in every window.
  // A line has one part. A polygon has its outer ring, anticlockwise, then its holes; a ring ends where it began. An
  // instance has one part, of one point.
  std::vector<std::vector<Vec3>> parts;
  std::vector<double> values;  // One for each of the set's properties.
};

struct Features {
  FeatureKind kind = FeatureKind::lines;
  // Those of instances start with "yaw", in degrees anticlockwise from east, and "scale".
  std::vector<std::string> properties;
  std::vector<Feature> items;  // By id.

  std::size_t bytes() const;
};

// Whether a feature has a point in `area`, edges included; a polygon's inside counts. The world repeats every `period`,
// where that is not 0.
bool touches(const Feature& feature, FeatureKind kind, const Extent& area, Vec2 period = {});

}  // namespace esker
