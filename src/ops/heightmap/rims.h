// What lies where a file's voids meet its heights: a coast, or only the end of its data.
#pragma once

#include <cstdint>

#include "core/heightmap.h"

namespace esker::ops {

struct SeaSetting {
  double level = 0;
  bool tiled = false;  // The file is a mosaic, whose gaps are voids too.
};

// A void beside a valid sample.
struct Rim {
  enum class Kind : std::uint8_t {
    shore,       // The ground comes down to the sea.
    cliff,       // It stops above the sea, along a ragged line.
    high_cliff,  // The same, but too high to suggest a sea by itself.
    cut,         // It stops along a straight line, as at a collar or a missing tile.
  };

  Index column = 0;
  Index row = 0;
  Kind kind = Kind::cut;
  float height = 0;  // Of the valid sample, above the sea.
};

// The samples that a line must run straight for to be a cut.
Index straight_length(const HeightmapInfo& file);

// Those within `tile`. `samples` holds it, and all of the file within `straight_length` of it.
std::vector<Rim> find_rims(const Raster& samples, const Window& tile, const HeightmapInfo& file, const SeaSetting& sea);

}  // namespace esker::ops
