// A terrain from above: shaded relief in the colours of its materials or its heights, with a legend and a scale bar
// or, on a planet, a graticule.
#pragma once

#include "core/image.h"
#include "engine/terrain.h"

namespace esker {

struct MapOptions {
  static constexpr Index kSmallest = 64;  // The limits of `size`.
  static constexpr Index kLargest = 8192;

  std::string title;
  std::string field;             // Coloured instead of the heights, over the terrain's shading; empty for none.
  std::optional<Window> window;  // Of the world's grid; all of it by default.
  std::optional<Range> range;    // What the ends of the colour scale mean; the extremes by default.
  Index size = 1024;             // Pixels along the longer side of the land.
  std::optional<Extent> bounds;  // Degrees of a planet, which takes these in place of a window.
};

Image render_map(const Terrain& terrain, const MapOptions& options, const Progress& progress = {});

}  // namespace esker
