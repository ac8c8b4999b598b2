// The land on a map, without its margins: one pixel for each cell between four samples.
#pragma once

#include "core/progress.h"
#include "core/raster.h"
#include "render/color_scale.h"

namespace esker {

inline constexpr Rgb kVoidColor = rgb(0xb4b4b4);

// The views are of one size, 2 x 2 or more.
struct Relief {
  ConstView heights;
  ConstView values;  // What the colours show: the heights again, or a field.
  Vec2 spacing;
  const Image* paint = nullptr;       // A pixel a sample; if given, it colours the land in place of the values.
  ConstView water;                    // Metres deep, in lakes and rivers; `data` is null if there are none.
  std::span<const double> narrowing;  // On a planet, the factor on `spacing.x` in each row of pixels.
};

// Draws with its top left corner at (`left`, `top`); the image has room for it.
void draw_relief(Image& image, Index left, Index top, const Relief& relief, const ColorScale& scale,
                 double exaggeration, const Progress& progress = {});

}  // namespace esker
