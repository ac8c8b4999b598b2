// Power spectra on logarithmic axes.
#pragma once

#include "render/canvas.h"
#include "render/pictures/spectrum.h"

namespace esker {

struct SpectrumCurve {
  std::string label;
  std::vector<SpectrumBand> bands;
};

// The colour of the curve that is `index` in order.
Rgb curve_color(std::size_t index);

// Fills `box` with the axes, the curves and their key.
void draw_spectra(Canvas& canvas, const Box& box, std::span<const SpectrumCurve> curves);

}  // namespace esker
