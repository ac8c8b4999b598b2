// Several terrains on one sheet, to one scale of heights.
#pragma once

#include "core/image.h"
#include "engine/terrain.h"

namespace esker {

struct Panel {
  std::string label;
  std::string note;  // In smaller letters beneath.
  Terrain terrain;
};

struct Comparison {
  std::vector<Panel> panels;
  Index columns = 1;
  Index size = 400;  // Pixels along a map's longer side.
  std::string field;
  std::optional<Window> window;
  std::optional<Extent> bounds;  // Degrees, for planets.
  Range range;                   // What the ends of the colour scale mean.
  bool spectrum = false;
  // If set, it draws each panel in place of a map, and the sheet has no legend.
  std::function<Image(const Terrain&)> view;
};

Image render_comparison(const Comparison& comparison, const Progress& progress = {});

}  // namespace esker
