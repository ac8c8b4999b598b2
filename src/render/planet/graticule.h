// Meridians and parallels on an equirectangular map.
#pragma once

#include "render/canvas.h"
#include "render/ticks.h"

namespace esker::planet {

class Graticule {
 public:
  // For a map of `degrees` in this many pixels. `zoom` scales the lettering.
  Graticule(const Extent& degrees, Index width, Index height, double zoom);

  // The pixels that labels take to the left of the map, and beneath it.
  Vec2 gutters() const;
  void draw(Canvas& canvas, const Box& land) const;

 private:
  Extent degrees_;
  double zoom_;
  std::vector<Tick> meridians_;
  std::vector<Tick> parallels_;
};

}  // namespace esker::planet
