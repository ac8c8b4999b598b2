// Sums waves with a fast Fourier transform that gives the same bits on every system.
#pragma once

#include <complex>
#include <functional>

#include "core/grid.h"
#include "core/raster.h"

namespace esker {

// The amplitude and phase of the wave that makes `across` cycles from west to east and `down` from north to south.
// It is called from many threads.
using Waves = std::function<std::complex<float>(Index across, Index down)>;

// Over grid.whole(), the real part of the sum of waves(across, down) exp(2 pi i (across c / W + down r / H)), for
// `across` from 0 to `most_across` and `down` from -most_down to most_down. The grid has W by H cells: powers of two
// from 2, each more than twice its axis's highest wave number. Beside the result, it takes only a few rows' memory a
// thread.
Raster sum_of_waves(const Grid& grid, Index most_across, Index most_down, const Waves& waves);

}  // namespace esker
