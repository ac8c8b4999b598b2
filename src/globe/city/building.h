// A building as its source gives it, before it is stood on the ground.
#pragma once

#include <string>

#include "core/polygon.h"

namespace esker::globe {

struct Building {
  std::string id;  // UTF-8.
  // In ground coordinates (see Tiling). Across the date line the longitudes run on, past 180 or -180, with no jump.
  Polygon footprint;
  double height = 0;  // Metres from the lowest ground that it touches to its roof.
};

}  // namespace esker::globe
