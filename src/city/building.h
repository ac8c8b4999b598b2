// A building as its source gives it, before it is stood on the ground.
#pragma once

#include <string>

#include "core/hash.h"
#include "core/polygon.h"

namespace esker::city {

struct Building {
  std::string id;  // UTF-8.
  // In ground coordinates (see Tiling). Across the date line the longitudes run on, past 180 or -180, with no jump.
  Polygon footprint;
  double height = 0;      // Metres from the lowest ground that it touches to its roof.
  double min_height = 0;  // From there to its underside. With 0 it stands in the ground.
  // The same for all parts of one building, which share their colours and their lowest ground. Else 0.
  Hash whole = 0;
};

}  // namespace esker::city
