// Makes a sound, triangulated polygon of rings as a file has them.
#pragma once

#include <geos_c.h>

#include <memory>

#include "formats/footprints.h"

namespace esker::gdal {

using Ring = std::vector<Vec2>;
using Part = std::vector<Ring>;  // An outer ring, and then its holes.

// Serves one thread.
class Outliner {
 public:
  // On a planet the corners are degrees, and else metres.
  explicit Outliner(const std::optional<Ellipsoid>& planet) : planet_(planet) {}

  // A sound ring ends with its first corner, and may run either way round.
  FootprintFeature::State outline(std::vector<Part> parts, Polygon& result) const;

 private:
  std::optional<Ellipsoid> planet_;
  std::unique_ptr<GEOSContextHandle_HS, decltype(&GEOS_finish_r)> geos_{GEOS_init_r(), GEOS_finish_r};
};

}  // namespace esker::gdal
