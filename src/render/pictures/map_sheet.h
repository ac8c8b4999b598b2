// A whole map from plain samples: the title, the land, and the keys beneath.
#pragma once

#include <string>

#include "render/legend.h"
#include "render/relief.h"

namespace esker {

struct Swatch {
  std::string name;
  Rgb color;
};

struct MapSheet {
  Relief relief;
  std::string title;
  std::string field;  // The name of the relief's values; empty if they are its heights.
  std::optional<Range> range;
  std::optional<double> sea_level;
  std::vector<Swatch> swatches;   // The key to the relief's paint, in place of a colour scale.
  std::optional<Extent> degrees;  // What the land covers of a planet.
  std::function<void(Image&, const Window& land)> overlay;  // If set, it draws on the land, over any graticule.
};

struct MapLayout {
  Index width = 0;
  Index height = 0;
  double zoom = 1;
  Box title;  // Its bottom is the baseline.
  Window land;
  KeyPlace scale_bar;
  KeyPlace legend;
  std::vector<KeyPlace> swatches;
};

// For land of this many pixels. The sheet is wide enough for the keys, however narrow the land.
// `gutters` are pixels kept clear to its left and beneath it.
MapLayout lay_out_map(Index land_width, Index land_height, bool titled, Index swatches = 0, Vec2 gutters = {});

Image draw_map(const MapSheet& sheet, const Progress& progress = {});

}  // namespace esker
