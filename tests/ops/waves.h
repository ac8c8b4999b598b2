// The plain Fourier transform of land that tiles. Rasters hold their repeated edges, and results are in metres.
#pragma once

#include <complex>
#include <numbers>
#include <numeric>

#include "core/raster.h"

namespace esker::test {

// The waves that make `across` cycles from west to east.
class WavesAcross {
 public:
  WavesAcross(const Raster& land, Index across) {
    const Index width = land.width() - 1;
    std::vector<double> cosines;
    std::vector<double> sines;
    for (Index c = 0; c < width; ++c) {
      cosines.push_back(turned(across * c, width).real());
      sines.push_back(turned(across * c, width).imag());
    }
    for (Index r = 0; r + 1 < land.height(); ++r) {
      const float* row = land.view().row(r);
      rows_.emplace_back(std::inner_product(row, row + width, cosines.data(), 0.0) / double(width),
                         std::inner_product(row, row + width, sines.data(), 0.0) / double(width));
    }
  }

  // The one that also makes `down` cycles from north to south.
  std::complex<double> wave(Index down) const {
    const Index height = std::ssize(rows_);
    std::complex<double> sum;
    for (Index r = 0; r < height; ++r) sum += rows_[r] * turned(down * r, height);
    return sum * (2 / double(height));
  }

 private:
  static std::complex<double> turned(Index steps, Index period) {
    return std::polar(1.0, -2 * std::numbers::pi * double(steps) / double(period));
  }

  std::vector<std::complex<double>> rows_;
};

inline std::complex<double> wave_in(const Raster& land, Index across, Index down) {
  return WavesAcross(land, across).wave(down);
}

}  // namespace esker::test
