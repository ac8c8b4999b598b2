// How a terrain's variance is shared among wavelengths.
#pragma once

#include "engine/surface.h"

namespace esker {

struct SpectrumBand {
  double wavelength = 0;  // Metres.
  double density = 0;     // Variance per area of spatial frequency, averaged over all directions: m² per (1/m)².
};

// Longest waves first, three bands an octave, over the middle of `window`. Empty for level ground, or with voids.
std::vector<SpectrumBand> power_spectrum(const Surface& surface, const Grid& world, const Window& window,
                                         const Progress& progress = {});

}  // namespace esker
